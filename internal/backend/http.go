package backend

import "regexp"

// http keeps a state behind a REST service, such as GitLab. The protocol can take
// a lock and release it, but has no request that reads one, and none for versions.
type http struct{ general }

var httpHolderID = regexp.MustCompile(`HTTP remote state already locked: ID=(\S+)`)

// Older engines print the caller's own record under the holder's ID, and send no ID with force-unlock.
func (http) Traits() Traits {
	return Traits{LockOutlivesHolder: true, LockInfoIsCallers: true, holderID: httpHolderID, UnlockIgnoresID: true}
}
