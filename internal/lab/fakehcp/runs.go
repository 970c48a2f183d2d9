package fakehcp

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"
)

type configuration struct {
	id, commit  string
	speculative bool
}

// RunOptions are the attributes of a request for a run.
type RunOptions struct {
	Message     string
	Targets     []string `json:"target-addrs"`
	Replace     []string `json:"replace-addrs"`
	Destroy     bool     `json:"is-destroy"`
	RefreshOnly bool     `json:"refresh-only"`
	Refresh     *bool
	PlanOnly    bool `json:"plan-only"`
	SavePlan    bool `json:"save-plan"`
	AutoApply   bool `json:"auto-apply"`
	Variables   []struct{ Key, Value string }
}

// A Run describes a run to a test. PlanOnly is also set if the run's configuration is speculative.
type Run struct {
	RunOptions
	ID, Status string
	// Files are the names in its archive.
	Files []string
	// WhileLocked is set if the workspace was locked when it began.
	WhileLocked bool
}

type run struct {
	Run
	workspace     *workspace
	configuration *configuration
	created       time.Time
	plan, apply   string // the status of each
	changes       bool
	confirmed     chan struct{}
	stop          context.CancelFunc
}

func (s *Server) runRoutes() map[string]handler {
	none := func(c *call) answer { return page(c, nil) }
	return map[string]handler{
		"POST workspaces/{id}/configuration-versions": s.in(s.createConfiguration),
		"GET configuration-versions/{id}": func(c *call) answer {
			if configuration := s.configurations[c.PathValue("id")]; configuration != nil {
				return ok(s.configurationDocument(configuration))
			}
			return notFound()
		},
		"POST runs":                     s.createRun,
		"GET workspaces/{id}/runs":      s.in(s.listRuns),
		"GET runs/{id}":                 s.of(s.showRun),
		"GET runs/{id}/run-events":      none,
		"GET runs/{id}/task-stages":     none,
		"POST runs/{id}/actions/{verb}": s.of(s.act),
		"GET plans/{id}":                s.of(func(_ *call, r *run) answer { return ok(object{"data": s.planOf(r)}) }),
		"GET applies/{id}":              s.of(func(_ *call, r *run) answer { return ok(object{"data": s.applyOf(r)}) }),
		"GET plans/{id}/{form}":         s.of(s.showPlan),
	}
}

// run finds a run by its ID, or by the ID of its plan or its apply. The three IDs share a number.
func (s *Server) run(id string) *run {
	_, number, _ := strings.Cut(id, "-")
	if i := slices.IndexFunc(s.runs, func(r *run) bool { return r.ID == "run-"+number }); i >= 0 {
		return s.runs[i]
	}
	return nil
}

func (r *run) idOf(phase string) string { return phase + strings.TrimPrefix(r.ID, "run") }

func (s *Server) of(handle func(*call, *run) answer) handler {
	return func(c *call) answer {
		if r := s.run(c.PathValue("id")); r != nil {
			return handle(c, r)
		}
		return notFound()
	}
}

func (s *Server) createConfiguration(c *call, w *workspace) answer {
	var sent struct{ Speculative, Provisional bool }
	c.decode(&sent)
	if w.NoPlans {
		return notFound()
	}
	created := &configuration{id: s.newID("cv"), speculative: sent.Speculative}
	if s.configurations[created.id] = created; !sent.Speculative && !sent.Provisional {
		w.configuration = created
	}
	return reply(http.StatusCreated, s.configurationDocument(created))
}

func (s *Server) configurationDocument(c *configuration) object {
	attributes := object{"speculative": c.speculative, "status": "pending", "upload-url": s.blobURL(c.id)}
	if s.blobs[c.id] != nil {
		attributes["status"] = "uploaded"
	}
	return object{"data": object{"type": "configuration-versions", "id": c.id, "attributes": attributes}}
}

func (s *Server) createRun(c *call) answer {
	var options RunOptions
	related := c.decode(&options)
	w := s.workspace(func(w *workspace) bool { return w.id == related["workspace"] })
	if w == nil || w.NoPlans {
		return notFound()
	}
	configuration := w.configuration
	if id := related["configuration-version"]; id != "" {
		configuration = s.configurations[id]
	}
	if configuration == nil || w.Mode == "local" {
		return refuse(http.StatusUnprocessableEntity, "The workspace has no configuration, or does not run remotely")
	}
	return reply(http.StatusCreated, object{"data": s.startRun(w, configuration, options).document()})
}

func (r *run) operation() string {
	switch {
	case r.PlanOnly:
		return "plan_only"
	case r.SavePlan:
		return "save_plan"
	case r.Destroy:
		return "destroy"
	case r.RefreshOnly:
		return "refresh_only"
	}
	return "plan_and_apply"
}

func (s *Server) listRuns(c *call, w *workspace) answer {
	var items []object
	wanted := c.URL.Query().Get("filter[operation]")
	for _, r := range slices.Backward(s.runs) {
		listed := wanted == "" && !r.PlanOnly || slices.Contains(strings.Split(wanted, ","), r.operation())
		if r.workspace == w && listed {
			items = append(items, r.document())
		}
	}
	return page(c, items)
}

func (s *Server) showRun(c *call, r *run) answer {
	var included []object
	for name, document := range map[string]object{
		"plan": s.planOf(r), "apply": s.applyOf(r), "workspace": r.workspace.document(),
	} {
		if c.includes(name) {
			included = append(included, document)
		}
	}
	return ok(object{"data": r.document(), "included": included})
}

func (r Run) waits() bool { return r.Status == "planned" || r.Status == "planned_and_saved" }

func (r Run) isActive() bool { return r.Status == "planning" || r.Status == "applying" }

func (r *run) document() object {
	return object{
		"type": "runs", "id": r.ID,
		"attributes": object{
			"status": r.Status, "message": r.Message, "created-at": r.created.UTC().Format(time.RFC3339),
			"has-changes": r.changes, "is-destroy": r.Destroy, "plan-only": r.PlanOnly, "save-plan": r.SavePlan,
			"auto-apply": r.AutoApply, "refresh-only": r.RefreshOnly,
			"target-addrs": r.Targets, "replace-addrs": r.Replace, "permissions": object{"can-apply": true},
			"actions": object{"is-confirmable": r.waits(), "is-discardable": r.waits(), "is-cancelable": r.isActive()},
		},
		"relationships": object{
			"plan": relation("plans", r.idOf("plan")), "apply": relation("applies", r.idOf("apply")),
			"workspace": relation("workspaces", r.workspace.id), "created-by": relation("users", "user-"+Username),
		},
	}
}

func (s *Server) planOf(r *run) object  { return s.phase(r, "plans", r.idOf("plan"), r.plan) }
func (s *Server) applyOf(r *run) object { return s.phase(r, "applies", r.idOf("apply"), r.apply) }

func (s *Server) phase(r *run, kind, id, status string) object {
	return object{"type": kind, "id": id, "attributes": object{
		"status": status, "has-changes": r.changes, "log-read-url": s.blobURL(id + "-log"),
		"status-timestamps": object{"started-at": r.created.UTC().Format(time.RFC3339)},
	}}
}

// showPlan also serves the plan of a failed run, if the engine saved one. For json-output, this behaviour is a guess.
func (s *Server) showPlan(c *call, r *run) answer {
	id := r.idOf("plan") + "-" + c.PathValue("form")
	switch {
	case r.plan == "running":
		return answer{status: http.StatusNoContent}
	case s.blobs[id] == nil, c.PathValue("form") == "json-output" && r.workspace.NoAdmin:
		return notFound()
	}
	return s.redirect(id)
}

func (s *Server) act(c *call, r *run) answer {
	switch verb := c.PathValue("verb"); {
	case verb == "apply" && r.waits():
		r.Status, r.apply = "applying", "running"
		close(r.confirmed)
	case verb == "discard" && r.waits():
		r.end("discarded")
	case verb == "cancel" && r.isActive():
		r.end("canceled")
	default:
		return refuse(http.StatusConflict, "The run does not allow that now")
	}
	return answer{status: http.StatusAccepted}
}

// end gives a run its last status, and releases its lock.
func (r *run) end(status string) {
	r.Status = status
	for _, phase := range []*string{&r.plan, &r.apply} {
		switch *phase {
		case "running":
			*phase = "canceled"
		case "pending":
			*phase = "unreachable"
		}
	}
	if r.workspace.Holder.Name == r.ID {
		r.workspace.Holder = Holder{}
	}
	r.stop()
}
