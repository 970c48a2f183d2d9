package fakegrafana

import (
	"cmp"
	"crypto/rand"
	"maps"
	"net/http"
	"slices"
	"strings"
)

type folder struct {
	ID        int    `json:"id"`
	UID       string `json:"uid"`
	OrgID     int    `json:"orgId"`
	Title     string `json:"title"`
	URL       string `json:"url"`
	ParentUID string `json:"parentUid"`
}

type dashboard struct {
	Model object `json:"dashboard"`
	Meta  object `json:"meta"`
}

func newUID() string { return strings.ToLower(rand.Text()[:13]) }

func (s *Server) serveFolders(r *http.Request, args []string) answer {
	row := s.folders[args[0]]
	switch {
	case r.Method == http.MethodPost:
		return s.createFolder(r)
	case row == nil:
		return say(http.StatusNotFound, "folder not found")
	case r.Method == http.MethodPut:
		var in folder
		if !decode(r, &in) {
			return badRequest
		}
		row.Title = in.Title
	case r.Method == http.MethodDelete:
		delete(s.folders, row.UID)
	}
	return ok(row)
}

// searchFolders has every folder on its first page.
func (s *Server) searchFolders(r *http.Request, _ []string) answer {
	hits := []*folder{}
	if query := r.URL.Query(); query.Get("type") == "dash-folder" && cmp.Or(query.Get("page"), "1") == "1" {
		for _, uid := range slices.Sorted(maps.Keys(s.folders)) {
			hits = append(hits, s.folders[uid])
		}
	}
	return ok(hits)
}

func (s *Server) createFolder(r *http.Request) answer {
	row := &folder{OrgID: 1}
	if !decode(r, row) {
		return badRequest
	}
	if s.folders[row.UID] != nil {
		return say(http.StatusConflict, "a folder with the same uid already exists")
	}
	row.ID, row.UID = s.nextID(), cmp.Or(row.UID, newUID())
	row.URL = "/dashboards/f/" + row.UID
	s.folders[row.UID] = row
	return ok(row)
}

func (s *Server) serveDashboards(r *http.Request, args []string) answer {
	row := s.dashboards[args[0]]
	switch {
	case r.Method == http.MethodPost:
		return s.saveDashboard(r)
	case row == nil:
		return say(http.StatusNotFound, "Dashboard not found")
	case r.Method == http.MethodDelete:
		delete(s.dashboards, args[0])
	}
	return ok(row)
}

func (s *Server) saveDashboard(r *http.Request) answer {
	var in struct {
		Dashboard object
		FolderUID string
	}
	if !decode(r, &in) || in.Dashboard == nil {
		return badRequest
	}
	uid, _ := in.Dashboard["uid"].(string)
	id, uid := s.nextID(), cmp.Or(uid, newUID())
	in.Dashboard["id"], in.Dashboard["uid"], in.Dashboard["version"] = id, uid, 1
	s.dashboards[uid] = &dashboard{in.Dashboard, object{"url": "/d/" + uid, "folderUid": in.FolderUID}}
	return ok(object{"id": id, "uid": uid, "url": "/d/" + uid, "status": "success", "version": 1})
}
