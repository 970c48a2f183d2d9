package fakehcp

import (
	"net/http"
	"slices"
	"time"
)

// internalUser stores the states of runs.
const internalUser = "api-org-internal"

type stateVersion struct {
	id, lineage string
	serial      int
	created     time.Time
	run         *run // nil if a user uploaded it
}

func (s *Server) stateRoutes() map[string]handler {
	return map[string]handler{
		"GET workspaces/{id}/current-state-version": s.in(func(_ *call, w *workspace) answer {
			if current := s.current(w); current != nil && !w.NoState {
				return ok(object{"data": s.versionDocument(current)})
			}
			return notFound()
		}),
		"GET state-versions/{id}": func(c *call) answer {
			if version := s.readableVersion(c.PathValue("id")); version != nil {
				return ok(object{"data": s.versionDocument(version)})
			}
			return notFound()
		},
		"GET state-versions":                  s.listVersions,
		"POST workspaces/{id}/state-versions": s.in(s.createVersion),
	}
}

// current returns the newest version that has been uploaded, or nil.
func (s *Server) current(w *workspace) *stateVersion {
	for _, version := range slices.Backward(w.versions) {
		if s.blobs[version.id] != nil {
			return version
		}
	}
	return nil
}

func (s *Server) readableVersion(id string) *stateVersion {
	for _, w := range s.workspaces {
		for _, version := range w.versions {
			if version.id == id && !w.NoState {
				return version
			}
		}
	}
	return nil
}

func (s *Server) downloadState(c *call) answer {
	if s.readableVersion(c.PathValue("id")) == nil {
		return notFound()
	}
	return s.redirect(c.PathValue("id"))
}

func (s *Server) versionDocument(v *stateVersion) object {
	attributes := object{
		"serial": v.serial, "created-at": v.created.UTC().Format(time.RFC3339), "size": len(s.blobs[v.id]),
		"status": "finalized", "intermediate": false,
	}
	if s.blobs[v.id] == nil {
		attributes["status"], attributes["hosted-state-upload-url"] = "pending", s.blobURL(v.id)
		attributes["hosted-json-state-upload-url"] = s.blobURL(v.id + "-json")
	} else {
		attributes["hosted-state-download-url"] = s.API.URL + "/api/state-versions/" + v.id + "/hosted_state"
	}
	related := object{"created-by": relation("users", "user-"+Username), "run": object{"data": nil}}
	if v.run != nil {
		related["created-by"] = relation("users", "user-"+internalUser)
		related["run"], attributes["vcs-commit-sha"] = relation("runs", v.run.ID), v.run.configuration.commit
	}
	return object{"type": "state-versions", "id": v.id, "attributes": attributes, "relationships": related}
}

func (s *Server) listVersions(c *call) answer {
	query := c.URL.Query()
	w := s.named(query.Get("filter[workspace][name]"))
	if w == nil || w.NoState || query.Get("filter[organization][name]") != Organization {
		return notFound()
	}
	var items, included []object
	for _, version := range slices.Backward(w.versions) {
		items = append(items, s.versionDocument(version))
		if version.run != nil && c.includes("run.created_by") {
			included = append(included, version.run.document())
		}
	}
	if c.includes("created_by") {
		included = append(included, user(Username), user(internalUser))
	}
	return page(c, items, included...)
}

func (s *Server) createVersion(c *call, w *workspace) answer {
	var sent struct {
		Serial  int
		Lineage string
		State   []byte
		Force   bool
	}
	c.decode(&sent)
	switch current := s.current(w); {
	case w.NoState:
		return notFound()
	case !w.lockedByUser():
		return refuse(http.StatusConflict, "The workspace must be locked by you")
	case w.RefuseUploads:
		return refuse(http.StatusUnprocessableEntity, "refused for the test")
	// A guess: the reference documents the status, but not the condition.
	case current != nil && !sent.Force && (sent.Serial <= current.serial || sent.Lineage != current.lineage):
		return refuse(http.StatusConflict, "The serial is not greater, or the lineage differs")
	}
	version := s.addVersion(w, sent.Serial, sent.Lineage, sent.State)
	return reply(http.StatusCreated, object{"data": s.versionDocument(version)})
}

func (s *Server) addVersion(w *workspace, serial int, lineage string, content []byte) *stateVersion {
	version := &stateVersion{id: s.newID("sv"), lineage: lineage, serial: serial, created: time.Now()}
	if w.versions = append(w.versions, version); content != nil {
		s.blobs[version.id] = content
	}
	for _, r := range s.runs {
		if r.workspace == w && r.Status == "planned_and_saved" {
			r.Status = "discarded"
		}
	}
	return version
}
