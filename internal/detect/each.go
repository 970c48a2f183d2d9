package detect

import (
	"context"
	"slices"

	"tfrepair/internal/lists"
	"tfrepair/internal/parallel"
	"tfrepair/internal/terraform/addrs"
)

// MaxConcurrent limits how many items a rule examines, or asks a server about, at the same time.
const MaxConcurrent = 8

// A RunFunc is the Run of a Rule.
type RunFunc = func(context.Context, *Pass) ([]Finding, error)

// A Check examines one of a rule's items.
type Check[T any] = func(context.Context, *Pass, T) []Finding

// Each returns a RunFunc that runs every check on every item. Items are examined concurrently, and reported
// in their original order. A failed read that several items share is reported once.
func Each[T any](items func(context.Context, *Pass) []T, checks ...Check[T]) RunFunc {
	return func(ctx context.Context, pass *Pass) ([]Finding, error) {
		byItem := parallel.Map(items(ctx, pass), MaxConcurrent, func(item T) []Finding {
			var findings []Finding
			for _, check := range checks {
				findings = append(findings, check(ctx, pass, item)...)
			}
			return findings
		})
		unchecked := map[string]bool{}
		return slices.DeleteFunc(slices.Concat(byItem...), func(f Finding) bool {
			if !f.IsUnchecked() {
				return false
			}
			repeated := unchecked[f.Subject]
			unchecked[f.Subject] = true
			return repeated
		}), ctx.Err()
	}
}

// Together combines several RunFuncs into one, which runs them in order.
func Together(runs ...RunFunc) RunFunc {
	return func(ctx context.Context, pass *Pass) ([]Finding, error) {
		var findings []Finding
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

// AddressesOf returns the addresses of a rule's items, sorted and without duplicates.
func AddressesOf[T interface{ Address() addrs.Address }](items []T) []addrs.Address {
	addresses := lists.Map(items, T.Address)
	slices.SortFunc(addresses, addrs.Address.Compare)
	return slices.Compact(addresses)
}
