package gitlabapi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"tfrepair/internal/service/httpapi"
)

// ErrNotDescribed means that the GraphQL API refuses this login, or lacks the field. Only that API shows a lock
// and lists versions. A CI job's token cannot use it.
var ErrNotDescribed = errors.New("GitLab does not give the state's details to this login")

// A User is empty if GitLab names none.
type User struct{ Username string }

// A Description holds the fields that were asked for. It is empty for a state that does not exist.
type Description struct {
	ID                                       string
	LockedAt, DeletedAt, PermanentDeletionAt time.Time
	LockedByUser                             User
	Versions                                 struct {
		Nodes []struct {
			Serial        uint64
			CreatedAt     time.Time
			CreatedByUser User
		}
		PageInfo struct{ HasNextPage bool }
	}
}

// Fields are what one query asks for. An older GitLab refuses the whole query if it lacks one of the fields.
type Fields string

// The queries.
const (
	Lock           Fields = "lockedAt lockedByUser { username }"
	Deletion       Fields = "id deletedAt permanentDeletionAt"
	NewestVersions Fields = "versions(first: 100) { nodes { serial createdAt createdByUser { username } } " +
		"pageInfo { hasNextPage } }"
)

type project struct{ TerraformState Description }

// Describe asks GraphQL about the state, with the backend's password as the token.
func (s *State) Describe(ctx context.Context, fields Fields) (Description, error) {
	if s.username == "gitlab-ci-token" {
		return Description{}, ErrNotDescribed
	}
	header := s.header.Clone()
	if s.password != "" {
		header.Set("Authorization", "Bearer "+s.password)
	}
	answer, err := httpapi.JSON[struct {
		Data struct {
			Project  *project
			Projects struct{ Nodes []project }
		}
		Errors []struct{ Message string }
	}](ctx, httpapi.Client{HTTP: s.client}, httpapi.Request{
		URL: s.server + "/api/graphql?" + s.query(fields).Encode(), Header: header, Needs: readState,
	})
	switch {
	case httpapi.HasStatus(err, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound):
		return Description{}, ErrNotDescribed
	case err != nil:
		return Description{}, err
	case len(answer.Errors) > 0:
		return Description{}, fmt.Errorf("%w: %s", ErrNotDescribed, answer.Errors[0].Message)
	case answer.Data.Project != nil:
		return answer.Data.Project.TerraformState, nil
	case len(answer.Data.Projects.Nodes) == 1:
		return answer.Data.Projects.Nodes[0].TerraformState, nil
	}
	return Description{}, ErrNotDescribed
}

// query finds the project by its number or by its path, as the address does.
func (s *State) query(fields Fields) url.Values {
	state := "terraformState(name: $name) { " + string(fields) + " }"
	id, body := s.project, "project(fullPath: $project) { "+state+" }"
	if _, err := strconv.ParseUint(s.project, 10, 64); err == nil {
		id, body = "gid://gitlab/Project/"+s.project, "projects(ids: [$project], first: 1) { nodes { "+state+" } }"
	}
	variables, _ := json.Marshal(map[string]string{"project": id, "name": s.name}) // strings always encode
	return url.Values{
		"query": {"query($project: ID!, $name: String!) { " + body + " }"}, "variables": {string(variables)},
	}
}
