package fakehcp

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"tfrepair/internal/lists"
)

// Settings describe a workspace, and the user's rights in it. The zero value is a
// CLI-driven workspace with remote execution, of which the user is an admin.
type Settings struct {
	Mode             string // remote, agent or local
	VCS              bool
	WorkingDirectory string
	Tags             []string
	Variables        []Variable
	// TextLogs turns structured run output off.
	TextLogs bool

	NoAdmin, NoState, NoPlans, NoVariables bool

	// Holder is who holds the lock, or the zero value.
	Holder Holder
	// RefuseUploads fails each new state version that a run did not make.
	RefuseUploads bool
	// Stall keeps each new run in its plan until it is cancelled.
	Stall bool
}

// A Variable is one that the workspace gives its runs.
type Variable struct {
	Name, Value                 string
	Environment, HCL, Sensitive bool
}

// A Holder is a user, a team or a run. Type is its type in the API, and Name is its name or the run's ID.
type Holder struct{ Type, Name, Reason string }

type workspace struct {
	Settings
	id, name string
	versions []*stateVersion // oldest first
	// configuration is the last one that was not speculative.
	configuration *configuration
}

func (s *Server) workspace(match func(*workspace) bool) *workspace {
	if i := slices.IndexFunc(s.workspaces, match); i >= 0 {
		return s.workspaces[i]
	}
	return nil
}

func (s *Server) named(name string) *workspace {
	return s.workspace(func(w *workspace) bool { return w.name == name })
}

func (s *Server) addWorkspace(name string) *workspace {
	w := &workspace{id: s.newID("ws"), name: name}
	s.workspaces = append(s.workspaces, w)
	return w
}

// in finds the workspace that a path names, by its ID or by its name.
func (s *Server) in(handle func(*call, *workspace) answer) handler {
	return func(c *call) answer {
		w := s.workspace(func(w *workspace) bool { return w.id == c.PathValue("id") || w.name == c.PathValue("name") })
		if w == nil {
			return notFound()
		}
		return handle(c, w)
	}
}

func (s *Server) workspaceRoutes() map[string]handler {
	const org = "organizations/" + Organization
	return map[string]handler{
		"GET " + org + "/entitlement-set": func(*call) answer {
			return ok(object{"data": object{
				"type": "entitlement-sets", "id": Organization,
				"attributes": object{"operations": true, "state-storage": true},
			}})
		},
		"GET " + org + "/workspaces":          s.listWorkspaces,
		"POST " + org + "/workspaces":         s.createWorkspace,
		"GET " + org + "/workspaces/{name}":   s.in(s.showWorkspace),
		"GET workspaces/{id}":                 s.in(s.showWorkspace),
		"PATCH workspaces/{id}":               s.in(s.showWorkspace),
		"GET workspaces/{id}/vars":            s.in(listVariables),
		"GET workspaces/{id}/all-vars":        s.in(listVariables),
		"POST workspaces/{id}/actions/{verb}": s.in(s.changeLock),
	}
}

func (s *Server) listWorkspaces(c *call) answer {
	query := c.URL.Query()
	tags := strings.FieldsFunc(query.Get("search[tags]"), func(r rune) bool { return r == ',' })
	return page(c, lists.Map(lists.Where(s.workspaces, func(w *workspace) bool {
		lacks := func(tag string) bool { return !slices.Contains(w.Tags, tag) }
		return strings.Contains(w.name, query.Get("search[name]")) && !slices.ContainsFunc(tags, lacks)
	}), (*workspace).document))
}

func (s *Server) createWorkspace(c *call) answer {
	var attributes struct{ Name string }
	c.decode(&attributes)
	return reply(http.StatusCreated, object{"data": s.addWorkspace(attributes.Name).document()})
}

func (s *Server) showWorkspace(c *call, w *workspace) answer {
	var included []object
	if holder := w.Holder; c.includes("locked_by") {
		switch holder.Type {
		case "users":
			included = append(included, user(holder.Name))
		case "teams":
			included = append(included,
				object{"type": "teams", "id": holder.id(), "attributes": object{"name": holder.Name}})
		case "runs":
			included = append(included, s.run(holder.Name).document())
		}
	}
	return ok(object{"data": w.document(), "included": included})
}

func (h Holder) id() string {
	if h.Type == "runs" {
		return h.Name
	}
	return strings.TrimSuffix(h.Type, "s") + "-" + h.Name
}

func (w *workspace) document() object {
	attributes := object{
		"name": w.name, "execution-mode": cmp.Or(w.Mode, "remote"), "operations": w.Mode != "local",
		"terraform-version": "latest", "working-directory": w.WorkingDirectory, "tag-names": w.Tags,
		"locked": w.Holder.Type != "", "locked-reason": w.Holder.Reason, "structured-run-output-enabled": !w.TextLogs,
		"permissions": object{
			"can-queue-run": !w.NoPlans, "can-queue-apply": !w.NoPlans, "can-read-variable": !w.NoVariables,
			"can-update": !w.NoAdmin, "can-force-unlock": !w.NoAdmin, "can-read-state-versions": !w.NoState,
		},
	}
	if w.VCS {
		attributes["vcs-repo"] = object{"identifier": "org/repo"}
	}
	related := object{"organization": relation("organizations", Organization)}
	if w.Holder.Type != "" {
		related["locked-by"] = relation(w.Holder.Type, w.Holder.id())
	}
	return object{"type": "workspaces", "id": w.id, "attributes": attributes, "relationships": related}
}

func listVariables(c *call, w *workspace) answer {
	if w.NoVariables {
		return notFound()
	}
	var items []object
	for i, v := range w.Variables {
		attributes := object{"key": v.Name, "value": v.Value, "category": "terraform", "hcl": v.HCL}
		if attributes["sensitive"] = v.Sensitive; v.Sensitive {
			attributes["value"] = nil
		}
		if v.Environment {
			attributes["category"] = "env"
		}
		items = append(items, object{"type": "vars", "id": "var-" + strconv.Itoa(i), "attributes": attributes})
	}
	return page(c, items)
}

func (w *workspace) lockedByUser() bool { return w.Holder.Type == "users" && w.Holder.Name == Username }

func (s *Server) changeLock(c *call, w *workspace) answer {
	switch verb, free := c.PathValue("verb"), w.Holder.Type == ""; {
	case verb == "lock" && free:
		// go-tfe sends the reason as an attribute, but the reference shows it at the top level.
		var body struct{ Reason string }
		_ = json.Unmarshal(c.body, &body)
		c.decode(&body)
		w.Holder = Holder{"users", Username, body.Reason}
	case verb == "lock":
		return refuse(http.StatusConflict, "The workspace is already locked")
	case verb != "unlock" && (verb != "force-unlock" || w.NoAdmin):
		return notFound()
	case free:
		return refuse(http.StatusConflict, "The workspace is already unlocked")
	case verb == "unlock" && !w.lockedByUser():
		kinds := map[string]string{"users": "User", "teams": "Team", "runs": "Run"}
		return refuse(http.StatusConflict, "The workspace is locked by "+kinds[w.Holder.Type]+" "+w.Holder.Name)
	default:
		w.Holder = Holder{}
	}
	return ok(object{"data": w.document()})
}
