G = 1  # @global


def k(z):
    global G
    G = [
#   ^ def global!
        z
    #   ^ def element!
        for z in ()  # @element
    ]
    return lambda G: dict(z=G)
    #             ^ @argument
    #                     ^ def
    #                       ^ def argument!
