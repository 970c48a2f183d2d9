package tfplan

import "fmt"

// Pending counts changes as Terraform's summary line does.
type Pending struct {
	Add     int `json:"add"`
	Change  int `json:"change"`
	Destroy int `json:"destroy"`
	// WithData counts the objects to destroy that hold data. The caller sets it, since a plan does not say which
	// objects hold data.
	WithData int `json:"-"`
}

// Destroyed says how many objects will be destroyed, and how many of them hold data.
func (p Pending) Destroyed() string {
	switch {
	case p.Destroy == 0:
		return "0 to destroy"
	case p.WithData == 0:
		return fmt.Sprintf("%d to destroy (none is known to hold data)", p.Destroy)
	case p.WithData == 1:
		return fmt.Sprintf("%d to destroy (1 holds data)", p.Destroy)
	}
	return fmt.Sprintf("%d to destroy (%d hold data)", p.Destroy, p.WithData)
}

// Pending counts the plan's changes, or returns nil if the plan failed.
func (p *Plan) Pending() *Pending {
	if p.Missing || p.Failed() {
		return nil
	}
	var pending Pending
	for _, change := range p.Changes {
		if change.Action.Creates() {
			pending.Add++
		}
		if change.Action.Destroys() {
			pending.Destroy++
		}
		if change.Action == Update {
			pending.Change++
		}
	}
	return &pending
}
