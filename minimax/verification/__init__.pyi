from .certificates import certify as certify
from .certificates import check_certificate as check_certificate
from .comparing import Comparison as Comparison
from .comparing import compare as compare
from .programs import Program as Program
from .reports import Verification as Verification
from .verifying import verify as verify
