from .prices import missing
