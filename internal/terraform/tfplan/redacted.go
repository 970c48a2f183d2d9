package tfplan

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

// ParseRedacted reads the plan that HCP Terraform shows to those who are no admin. It has no
// variables and no prior state, and a digest in the place of each sensitive value. Where the
// stored state has the value, that is put back, so that it compares equal to other copies.
func ParseRedacted(data []byte, stored *tfstate.State) (*Plan, error) {
	var doc struct {
		planJSON
		PlanFormatVersion string `json:"plan_format_version"`
	}
	if err := json.Unmarshal(data, &doc); err != nil {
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
	secrets, seen := map[string]json.RawMessage{}, map[addrs.Address]bool{}
	// Drift comes first: it starts from the stored object, and a change from the refreshed one.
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
				replaceDigests(j.Change.Before, j.Change.BeforeSensitive, func(digest string, at attr.Path) any {
					secrets[digest] = object.Attributes().Get(at...).Reveal()
					return digest
				})
			}
		}
	}
	restore := func(digest string, _ attr.Path) any {
		if secret, known := secrets[digest]; known {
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

// replaceDigests returns a value in which replace has decided each string that the mask calls sensitive.
func replaceDigests(value, mask json.RawMessage, replace func(digest string, at attr.Path) any) json.RawMessage {
	if !bytes.Contains(mask, []byte("true")) {
		return value
	}
	var walk func(part any, mask attr.Value, at attr.Path) any
	walk = func(part any, mask attr.Value, at attr.Path) any {
		switch part := part.(type) {
		case string:
			if mask.True() {
				return replace(part, at)
			}
		case map[string]any:
			for name := range part {
				part[name] = walk(part[name], mask.Get(name), append(at, name))
			}
		case []any:
			for i := range part {
				part[i] = walk(part[i], mask.Get(strconv.Itoa(i)), append(at, strconv.Itoa(i)))
			}
		}
		return part
	}
	var decoded any
	decoder := json.NewDecoder(bytes.NewReader(value))
	decoder.UseNumber()
	if decoder.Decode(&decoded) != nil {
		return value // it is absent
	}
	replaced, _ := json.Marshal(walk(decoded, attr.OfJSON(mask), nil)) // it was JSON a moment ago
	return replaced
}
