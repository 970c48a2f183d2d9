// Package kvs holds the rules for CloudFront KeyValueStore.
//
// A store has two APIs. The control plane knows it by name, and has the etag
// that Terraform keeps. The data plane knows it by ARN, holds its keys, and has
// an etag and permissions of its own. The rules share one set of reads: what the plan
// means to do to each store (inventory.go), and what both planes say (load.go).
package kvs

import (
	"tfrepair/internal/detect"
)

const (
	storeType     = "aws_cloudfront_key_value_store"
	keyType       = "aws_cloudfrontkeyvaluestore_key"
	exclusiveType = "aws_cloudfrontkeyvaluestore_keys_exclusive"

	distributionType = "aws_cloudfront_distribution"
)

// Rules returns the family's rules, most specific first.
func Rules() []detect.Rule {
	return detect.FamilyKVS.Of(
		storeMissing, accessDenied, keyInvalid, keyConflict,
		storeOrphaned, keyOverwrite, writeConflict, etagStale,
	)
}
