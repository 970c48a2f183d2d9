package detect

import (
	"regexp"

	"tfrepair/internal/terraform/tfdiags"
)

var (
	refusedLogin = regexp.MustCompile(`(?i)(\[|\(|status\D{0,10}|code\D{0,3}|error |http\S* |: |^)401\b|` +
		`unauthori[sz]ed\b|unauthenticated|asked for the client to provide credentials|` +
		`(invalid|expired|revoked|bad)[ _-](\w+ )?(token|api key|credentials?)|` +
		`token (has |is |was )?(expired|revoked)|Expired(Authentication)?Token|InvalidClientTokenId|` +
		`invalid role or secret id|acl not found|AADSTS7000(215|222)|` +
		`must be logged in to the server|password authentication failed|error 1045\b|invalid_grant`)
	// anotherLogin matches the errors of logins that do not use the provider's credentials.
	anotherLogin = regexp.MustCompile(`provisioner error|(download|locate) chart|OCI [Rr]egistry`)
)

// RefusesLogin reports whether an error says that a service rejects the provider's
// credentials. A missing permission does not count.
func RefusesLogin(d tfdiags.Diagnostic) bool {
	text := d.Text()
	return refusedLogin.MatchString(text) && !anotherLogin.MatchString(text)
}
