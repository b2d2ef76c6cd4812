from django.dispatch import Signal

# Sent with `space` when an import has changed something there.
import_finished = Signal()
