package statefile

import (
	"encoding/json"
	"fmt"
	"regexp"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/tfdiags"
)

// digestMismatch is from the end of Terraform's message, since that is the part
// that is kept of a failed `state pull`.
const digestMismatch = "update the Digest value stored in the DynamoDB table"

// Terraform has just read both checksums, so its message is the most recent source.
var (
	objectChecksum = regexp.MustCompile(`(?:Calculated checksum:|following value:) ([0-9a-f]{32})\b`)
	storedChecksum = regexp.MustCompile(`Stored checksum: ([0-9a-f]{32})\b`)
)

// wrongDigest explains a mismatch and offers no fix, because only the user can
// know whether the object or the digest is out of date.
func wrongDigest(pass *detect.Pass, d tfdiags.Diagnostic) detect.Finding {
	backend := pass.S3Backend()
	cli := func(service string, words ...string) string {
		return "\n  " + fix.Shell(append(append([]string{"aws"}, words...), backend.CLIFlags(service)...)...)
	}
	object := "s3://" + backend.LockID()
	versions := cli("s3", "s3api", "list-object-versions", "--bucket", backend.Bucket, "--prefix", backend.Key)
	key := dynamoString("LockID", backend.DigestID())
	finding := detect.Finding{
		Subject: pass.Workspace, Severity: detect.Error, Title: "State digest mismatch",
		Summary: fmt.Sprintf("%s does not match its digest in the DynamoDB table %s, so Terraform refuses to read it",
			object, backend.Table),
		Explains: detect.ExplainingMentions(digestMismatch),
	}
	if stored := storedChecksum.FindStringSubmatch(d.Text()); stored != nil {
		finding.Evidence = []string{fmt.Sprintf("the item %s has the digest %s", backend.DigestID(), stored[1])}
	}
	actual := objectChecksum.FindStringSubmatch(d.Text())
	if actual == nil {
		finding.Evidence = append(finding.Evidence, "the object is missing or empty")
		finding.Advice = "The digest shows that a state existed. Look for an earlier version of the state, " +
			"and restore it:" + versions +
			"\nOnly if the state was deleted on purpose, delete the digest too:" +
			cli("dynamodb", "dynamodb", "delete-item", "--table-name", backend.Table, "--key", key)
		return finding
	}
	finding.Evidence = append(finding.Evidence, "the object's MD5 is "+actual[1])
	finding.Advice = "The object was written without its digest: by hand, by a restore, or by an interrupted run. " +
		"First check that the object is the newest version of the right state:" + versions +
		"\nThen correct the digest:" +
		cli("dynamodb", "dynamodb", "update-item", "--table-name", backend.Table, "--key", key,
			"--update-expression", "SET Digest = :d", "--expression-attribute-values", dynamoString(":d", actual[1]))
	return finding
}

func dynamoString(name, value string) string {
	text, _ := json.Marshal(map[string]map[string]string{name: {"S": value}}) // strings always encode
	return string(text)
}
