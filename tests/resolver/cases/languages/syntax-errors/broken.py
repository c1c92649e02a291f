def broken(:
    return [1, (


def whole():  # @whole_in_python
    pass


def main():
    whole()
#   ^ def whole_in_python!
