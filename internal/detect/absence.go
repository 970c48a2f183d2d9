package detect

import "regexp"

var (
	soundsAbsent = regexp.MustCompile(`(?i)not ?found|\b(404|410)\b|does ?n.?t exist|no ?such|no longer exists|` +
		`nil response|no handler for route|(could ?n.?t|cannot|unable to) find|(has been|was) deleted|` +
		`\bno (matching|results?)\b|\bno (\S+ ){1,4}(found|matched)\b|\bfound no\b|empty result`)
	// A denied request, an outage or a fault on this machine does not show that the object is
	// absent, even if the message also says "not found".
	soundsUnanswered = regexp.MustCompile(`(?i)denied|forbidden|unauthori[sz]ed|not authorized|\b(401|403)\b|` +
		`credential|no such host|dial (tcp|unix)|connection (refused|reset)|timed? ?out|deadline exceeded|` +
		`unreachable|x509:|(status|code|http)\D{0,8}(429|50[0-4])\b|executable file|fork/exec|` +
		`\b(no|find|missing) (\w+ )?token (found|set|in the)|shared config profile|kubeconfig`)
)

// SaysAbsent reports whether a provider's error says that the requested object does not exist.
func SaysAbsent(text string) bool {
	return soundsAbsent.MatchString(text) && !soundsUnanswered.MatchString(text) && !refusedLogin.MatchString(text)
}
