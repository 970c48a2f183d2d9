package fix

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// Apply makes declared changes through a targeted, saved plan.
type Apply struct {
	Root
	Intents []Intent
	// Upstream allows the plan to also create and update the resources that the targets depend on. The preview shows
	// these changes, and they raise the risk to Review. Deletes are never allowed.
	Upstream bool
	// ReplacesNothing refuses an apply that triggers a replace_triggered_by. If it is not set, the apply also replaces
	// a triggered resource that exists only in state.
	ReplacesNothing bool `json:",omitempty"`
	// DestroyFirst turns create_before_destroy off for this apply, which is
	// needed when the new object has the same unique name as the old one.
	DestroyFirst bool
	// Override, if set, replaces an argument of the configuration during this apply. The step must then have exactly
	// one intent.
	Override Override `json:",omitzero"`
	// RetryOn is the text of a temporary error, after which the apply is tried again.
	RetryOn string
}

// An Override sets an argument to a string for one apply. No file of the project changes.
type Override struct{ Argument, Text string }

// String returns the override as a line of the resource's block.
func (o Override) String() string {
	return o.Argument + " = " + string(hclwrite.TokensForValue(cty.StringVal(o.Text)).Bytes())
}

// An Intent is one change that an Apply must make.
type Intent struct {
	Address addrs.Address
	// Actions are the acceptable actions. The step is refused if the plan has none of them, because Terraform exits 0
	// even when -replace matches nothing.
	Actions []tfplan.Action
	Deposed string // the key, if the change is to a deposed object
	Force   bool   // pass -replace
}

// Commands implements Step.
func (s Apply) Commands(engine terraform.Engine) []string {
	request := s.Request()
	args := slices.Concat([]string{"apply"}, flags("-target", request.Targets), flags("-replace", request.Replace))
	commands := command(engine, args...)
	if s.DestroyFirst {
		commands[0] += "  # with create_before_destroy = false"
	}
	if s.Override.Argument != "" {
		commands[0] += "  " + ByHand("with %s", s.Override)
	}
	return commands
}

// Request returns the targeted plan that the step applies.
func (s Apply) Request() terraform.PlanRequest {
	var request terraform.PlanRequest
	targeted := map[addrs.Address]bool{}
	for _, intent := range s.Intents {
		if !targeted[intent.Address] { // deposed objects have the address of the current object
			targeted[intent.Address] = true
			request.Targets = append(request.Targets, intent.Address)
		}
		if intent.Force {
			request.Replace = append(request.Replace, intent.Address)
		}
	}
	return request
}
