import "imports.cl"              // error: files import each other
import "absent.cl"               // error: cannot read
theorem quiet: O(perhaps_declared_there)
