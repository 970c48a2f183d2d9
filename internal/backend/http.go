package backend

import (
	"context"
	"regexp"

	"tfrepair/internal/attr"
)

// http keeps a state behind a REST service, such as GitLab. The protocol can take
// a lock and release it, but has no request that reads a lock or lists versions.
type http struct{ general }

var urlLogin = regexp.MustCompile(`^(\w+://)[^/?#]*@`)

// Identity leaves out the login that the address may hold.
func (b http) Identity() Identity {
	former := b.general.Identity()
	address := b.Settings.Get("address").Text()
	if !urlLogin.MatchString(address) {
		return former
	}
	b.Settings = b.Settings.With("address", attr.String(urlLogin.ReplaceAllString(address, "$1")))
	identity := b.general.Identity()
	identity.FormerID = former.ID
	return identity
}

func (http) Workspaces(context.Context) ([]string, error) { return []string{"default"}, nil }

var httpHolderID = regexp.MustCompile(`HTTP remote state already locked: ID=(\S+)`)

// Traits allows for older engines. They print the caller's lock record with the holder's ID, and send no ID
// with force-unlock.
func (http) Traits() Traits {
	return Traits{LockOutlivesHolder: true, LockInfoIsCallers: true, holderID: httpHolderID, UnlockIgnoresID: true}
}
