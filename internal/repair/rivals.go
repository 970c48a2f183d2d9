package repair

import (
	"context"
	"fmt"

	"tfrepair/internal/detect"
	"tfrepair/internal/parallel"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfstate"
)

// readWorkspaces pulls the states of the root's other workspaces. It omits states with no managed resources.
func (s *Session) readWorkspaces(ctx context.Context, snapshot *terraform.Snapshot) (rivals detect.Rivals) {
	planner := s.root.Planner(snapshot)
	names, err := planner.OtherWorkspaces(ctx)
	if err != nil {
		return detect.Rivals{Unread: []string{fmt.Sprintf("this root's other workspaces (%s)", err)}}
	}
	type pull struct {
		state *tfstate.State
		err   error
	}
	pulls := parallel.Map(names, maxPulls, func(name string) (p pull) {
		p.state, p.err = planner.ReadWorkspace(ctx, name)
		return p
	})
	for i, pulled := range pulls {
		name := "workspace " + names[i]
		if pulled.err != nil {
			rivals.Unread = append(rivals.Unread, fmt.Sprintf("%s (%s)", name, pulled.err))
		} else if len(pulled.state.Managed()) > 0 {
			rivals.Read = append(rivals.Read, detect.OtherRoot{Name: name, Workspace: names[i], State: pulled.state})
		}
	}
	return rivals
}

// maxPulls limits how many workspaces are read at the same time.
const maxPulls = 4
