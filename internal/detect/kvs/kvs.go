// Package kvs holds the rules for CloudFront KeyValueStore.
//
// A store has two APIs. The control plane identifies the store by name, and has the etag that
// Terraform keeps. The data plane identifies it by ARN, holds its keys, and has a separate etag
// and separate permissions. The rules share one set of reads: the plan's changes to each store
// (inventory.go), and the answers of both planes (load.go).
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
