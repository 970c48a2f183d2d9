package scratch

import "os"

// Windows locks are not inherited. There, Terraform's own state lock is what
// keeps a later run away from a child that is still writing.
func lockInheritably(*os.File) error { return nil }
