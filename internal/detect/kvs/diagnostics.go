package kvs

import (
	"path"
	"regexp"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/runlog"
	"tfrepair/internal/terraform/tfdiags"
)

// These are the words in AWS's errors. The provider's summaries mislead: "reading CloudFront
// KeyValueStore ETag" means a refusal or a deleted store, and never a stale etag.
const (
	saysLostWrite = "Pre-Condition failed during update of Key-Value-Store"
	saysNotReady  = "Key-Value-Store was not in expected state"
	saysNoStore   = "No such Key-Value-Store exists"
	saysBadToken  = "Authentication failed"
	saysDenied    = "is not authorized to perform"
	saysQuota     = "ServiceQuotaExceededException"
	saysBadID     = "unexpected format for ID"
)

var storeID = regexp.MustCompile(`key-value-store/([\w-]+)`)

// quotes reports whether an error's text names the store. It compares only the ID
// at the end of the ARN, because CI systems mask the account.
func (s *store) quotes(text string) bool {
	return slices.ContainsFunc(storeID.FindAllStringSubmatch(text, -1), func(m []string) bool {
		return m[1] == path.Base(s.arn)
	})
}

// explains accepts the errors that name the store and say any of the phrases.
func (s *store) explains(phrases ...string) func(tfdiags.Diagnostic) bool {
	return func(d tfdiags.Diagnostic) bool { return d.Mentions(phrases...) && s.quotes(d.Text()) }
}

// logged returns the log's errors that say any of the phrases.
func logged(pass *detect.Pass, phrases ...string) []runlog.Diagnostic {
	return lists.Where(pass.Log.Errors(), func(d runlog.Diagnostic) bool {
		return slices.ContainsFunc(phrases, d.Mentions)
	})
}

func explaining(errs []runlog.Diagnostic) func(tfdiags.Diagnostic) bool {
	diagnostics := make([]tfdiags.Diagnostic, len(errs))
	for i, d := range errs {
		diagnostics[i] = tfdiags.Logged(d)
	}
	return detect.Explaining(diagnostics...)
}
