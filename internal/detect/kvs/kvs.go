// Package kvs holds the rules for CloudFront KeyValueStore.
//
// A store has two APIs. The control plane knows it by name, and has the etag
// that Terraform keeps. The data plane knows it by ARN, holds its keys, and has
// an etag and permissions of its own. The rules share one survey: what the plan
// means to do to each store (inventory.go), and what both planes say (survey.go).
package kvs

import (
	"context"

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

type runFunc = func(context.Context, *detect.Pass) ([]detect.Finding, error)

// eachStore makes a rule of checks that look at one store at a time.
func eachStore(checks ...func(*detect.Pass, *store) []detect.Finding) runFunc {
	return func(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
		var findings []detect.Finding
		for _, s := range survey(ctx, pass) {
			for _, check := range checks {
				findings = append(findings, check(pass, s)...)
			}
		}
		return findings, ctx.Err()
	}
}

// together makes one rule of several.
func together(runs ...runFunc) runFunc {
	return func(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
		var findings []detect.Finding
		for _, run := range runs {
			found, err := run(ctx, pass)
			if err != nil {
				return nil, err
			}
			findings = append(findings, found...)
		}
		return findings, nil
	}
}
