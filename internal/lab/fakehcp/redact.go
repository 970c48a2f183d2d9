package fakehcp

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
)

// redact makes the plan that the CLI renders. Its format follows the samples in Terraform's tests: no configuration,
// variables or prior state, and a digest for each sensitive value.
func redact(shown, schemas []byte) []byte {
	var plan, providers object
	// The engine wrote both, and the second may be absent.
	_, _ = json.Unmarshal(shown, &plan), json.Unmarshal(schemas, &providers)
	var changes []any
	for _, list := range []string{"resource_changes", "resource_drift"} {
		resources, _ := plan[list].([]any)
		for _, resource := range resources {
			changes = append(changes, resource.(object)["change"])
		}
	}
	outputs, _ := plan["output_changes"].(object)
	for _, change := range outputs {
		changes = append(changes, change)
	}
	for _, change := range changes {
		for _, side := range []string{"before", "after"} {
			values := change.(object)
			values[side] = digested(values[side], values[side+"_sensitive"])
		}
	}
	redacted := object{
		"plan_format_version":     plan["format_version"],
		"provider_format_version": providers["format_version"], "provider_schemas": providers["provider_schemas"],
	}
	for _, name := range []string{"resource_changes", "resource_drift", "output_changes", "relevant_attributes"} {
		redacted[name] = plan[name]
	}
	document, _ := json.Marshal(redacted)
	return document
}

func digested(value, mask any) any {
	switch mask := mask.(type) {
	case bool:
		if mask && value != nil {
			text, _ := json.Marshal(value)
			return fmt.Sprintf("%x", sha256.Sum256(text))
		}
	case object:
		fields, _ := value.(object)
		for name := range fields {
			fields[name] = digested(fields[name], mask[name])
		}
	case []any:
		items, _ := value.([]any)
		for i := range min(len(items), len(mask)) {
			items[i] = digested(items[i], mask[i])
		}
	}
	return value
}
