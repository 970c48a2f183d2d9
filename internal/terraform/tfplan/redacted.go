package tfplan

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/go-json-experiment/json"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

// ParseRedacted reads the plan that HCP Terraform shows to users who are not admins. That plan has no variables
// and no prior state, and has a digest instead of each sensitive value. If the stored state has the value, it
// replaces the digest, so that the value compares equal to its other copies.
func ParseRedacted(data []byte, stored *tfstate.State) (*Plan, error) {
	var doc struct {
		planJSON
		PlanFormatVersion string `json:"plan_format_version"`
	}
	if err := json.Unmarshal(data, &doc, attr.Lenient); err != nil {
		return nil, fmt.Errorf("not the JSON of a redacted plan: %w", err)
	}
	if doc.PlanFormatVersion == "" {
		return nil, errors.New("not the JSON of a redacted plan: it has no plan_format_version")
	}
	doc.FormatVersion = doc.PlanFormatVersion
	restoreSecrets(&doc.planJSON, stored)
	plan, err := doc.plan()
	if err != nil {
		return nil, err
	}
	for addr, change := range plan.changes {
		if change.Action != Create && change.Action != Read {
			plan.refreshed[addr] = change.before
		}
	}
	return plan, nil
}

func restoreSecrets(doc *planJSON, stored *tfstate.State) {
	secrets, seen := map[string]attr.Value{}, map[addrs.Address]bool{}
	// Drift comes first, because its Before is the stored object. A change's Before is the refreshed object.
	all := [][]changeJSON{doc.Drift, doc.Changes}
	for _, changes := range all {
		for i := range changes {
			j := &changes[i]
			addr := j.Previous
			if addr.IsZero() {
				addr = j.address()
			}
			if object := stored.Object(addr); object != nil && j.Deposed == "" && !seen[addr] {
				seen[addr] = true
				remember := func(digest attr.Value, at attr.Path) attr.Value {
					secrets[digest.Text()] = object.Attributes().Get(at...)
					return digest
				}
				replaceDigests(j.Change.Before, j.Change.BeforeSensitive, remember)
			}
		}
	}
	restore := func(digest attr.Value, _ attr.Path) attr.Value {
		if secret, known := secrets[digest.Text()]; known {
			return secret
		}
		return digest
	}
	for _, changes := range all {
		for i := range changes {
			values := &changes[i].Change
			values.Before = replaceDigests(values.Before, values.BeforeSensitive, restore)
			values.After = replaceDigests(values.After, values.AfterSensitive, restore)
		}
	}
}

// replaceDigests calls replace for each string that the mask calls sensitive, and puts the result in its place.
func replaceDigests(value, mask rawJSON, replace func(digest attr.Value, at attr.Path) attr.Value) rawJSON {
	if mask.asMask() == (rawJSON{}) {
		return value
	}
	var walk func(part, mask attr.Value, at attr.Path) attr.Value
	walk = func(part, mask attr.Value, at attr.Path) attr.Value {
		switch part.Kind() {
		case attr.KindString:
			if mask.True() {
				return replace(part, at)
			}
		case attr.KindObject:
			fields := map[string]attr.Value{}
			for _, name := range part.Keys() {
				fields[name] = walk(part.Get(name), mask.Get(name), append(at, name))
			}
			return attr.Object(fields)
		case attr.KindList:
			items := part.Items()
			for i, item := range items {
				items[i] = walk(item, mask.Get(strconv.Itoa(i)), append(at, strconv.Itoa(i)))
			}
			return attr.List(items...)
		default:
		}
		return part
	}
	return newRawJSON(walk(value.parse(), mask.parse(), nil).Reveal())
}
