package kvs

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/service/awsapi"
	"tfrepair/internal/words"
)

var storeMissing = detect.Rule{
	ID:       "kvs-store-missing",
	Title:    "Store is gone",
	Severity: detect.Error,
	Doc: "Keys point at the ARN of a key-value store that no longer exists.\n\n" +
		"The plan passes, and apply fails with \"reading CloudFront KeyValueStore ETag\". A store that is created " +
		"again under the same name has a new ARN, so only a change to `key_value_store_arn` helps.",
	Run: detect.Each(loadStores, findMissing),
}

// gone reports whether the data plane has no such store. The data plane gives the
// same answer for a deleted store and for a store that is being provisioned, so
// the control plane decides if it can be asked.
func (s *store) gone(v *view) bool {
	alive := s.controlErr == nil && s.control.ARN == s.arn
	undecided := s.name != "" && s.controlErr != nil && !errors.Is(s.controlErr, awsapi.ErrNotFound)
	return !alive && (errors.Is(v.err, awsapi.ErrNotFound) || errors.Is(v.err, awsapi.ErrNotReady) && !undecided)
}

func findMissing(_ context.Context, pass *detect.Pass, s *store) []detect.Finding {
	i := slices.IndexFunc(s.views, s.gone)
	if i < 0 {
		return nil
	}
	stranded := lists.Where(s.writers, func(w *writer) bool { return w.stays() || w.writes() })
	if len(stranded) == 0 {
		return nil
	}
	addresses := detect.AddressesOf(stranded)
	f := detect.Finding{
		Severity: detect.Error,
		Address:  addresses[0],
		Summary:  fmt.Sprintf("%s is gone, so apply will fail on %s", s, words.Count(len(addresses), "resource")),
		Evidence: []string{s.views[i].err.Error(), "key_value_store_arn is " + s.arn + " in " + list(addresses)},
		Advice: "Set key_value_store_arn to the store that should contain the keys, preferably with a reference to " +
			"its resource or data source. A store that is created again has a new ARN.",
		Sides:    detect.Sides{Config: words.Count(len(addresses), "resource") + " in it", Live: "no such store"},
		Covers:   addresses,
		Explains: s.explains(saysNotReady, saysNoStore),
	}
	if s.change == nil && errors.Is(s.views[i].err, awsapi.ErrNotReady) {
		f.Advice += " If the store was created minutes ago, wait: " +
			"AWS gives the same answer while a store is being provisioned."
	}
	if s.change != nil {
		f.Covers = append(f.Covers, s.change.Address)
		if pass.Plan.Saved {
			f.Advice = "The store was deleted after the plan was made. Discard the plan, and plan again."
		}
	}
	for _, drift := range pass.Plan.Drift {
		now := drift.After().Get("arn").Text()
		if drift.Address.Type == storeType && now != "" && drift.Before().Get("arn").Text() == s.arn {
			f.Evidence = append(f.Evidence, fmt.Sprintf("%s had that ARN, and was created again as %s",
				drift.Address, now))
		}
	}
	return []detect.Finding{f}
}
