from .stock import Shelf as Rack  # @renamed
from .prices import *
