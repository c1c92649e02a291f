class Tag:
    key = ""  # @base
#   ^ family base! derived! use! pattern!


class Bold(Tag):
    key = "b"  # @derived


def show(tag: Tag):
    print(tag.key)  # @use
    match tag:
        case Tag(key="i"):  # @pattern
            pass
