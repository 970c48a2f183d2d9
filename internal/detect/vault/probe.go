package vault

import (
	"context"
	"errors"
	"net/http"
	"path"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/service/vaultapi"
)

// A liveObject is the object that Vault has at the path of a planned object.
type liveObject struct {
	data   attr.Value
	unread error // set if the object is listed, but its data could not be read
}

// probe looks for a planned object, or reports that it could not look. Each folder is
// listed once, so only an object that exists costs a further call.
func (s *scan) probe(ctx context.Context, c plannedObject) (liveObject, bool) {
	exactly := true
	if c.nameIn != "" || c.adds {
		keys, err := s.folderOf(ctx, c)
		if err != nil {
			s.notChecked(c.scope, c.listing(), "the contents of "+c.listing(), err)
		}
		if c.adds {
			return liveObject{}, len(keys) > 0
		}
		// Vault ignores the case of most names, but not of all.
		spellings := keys[strings.ToLower(path.Base(c.name))]
		exactly = slices.Contains(spellings, path.Base(c.name))
		if len(spellings) == 0 {
			return liveObject{}, false
		}
	}
	data, err := s.read(ctx, c.scope, c.path())
	refusal, _ := errors.AsType[*vaultapi.Error](err)
	switch {
	case err == nil && c.nameIn == "":
		return liveObject{data: data}, slices.ContainsFunc(data.Keys(), func(name string) bool {
			return !detect.IsZeroUntyped(data.Get(name))
		})
	case err == nil:
		return liveObject{data: data}, !data.IsNull()
	case refusal != nil && refusal.Status == http.StatusNotFound,
		refusal != nil && refusal.Status == http.StatusBadRequest && c.nameIn == "":
		return liveObject{}, false // a secret whose last version is deleted; a config that was never written
	case c.nameIn == "" || !exactly:
		s.notChecked(c.scope, c.path(), c.path(), err)
		return liveObject{}, false
	}
	return liveObject{unread: err}, true
}

// folderOf returns the keys in a planned object's folder, indexed by their lower-case form. It
// starts at the top folder, so that it never lists a folder that does not exist.
func (s *scan) folderOf(ctx context.Context, c plannedObject) (map[string][]string, error) {
	folder, segments := c.listing(), strings.Split(c.name, "/")
	for _, segment := range segments[:len(segments)-1] {
		// A token may be allowed to list a folder but not its parent.
		if keys, err := s.list(ctx, c.scope, folder); err == nil && len(keys[strings.ToLower(segment)+"/"]) == 0 {
			return nil, nil
		}
		folder += "/" + segment
	}
	return s.list(ctx, c.scope, folder)
}

func (s *scan) read(ctx context.Context, scope fix.Vault, path string) (attr.Value, error) {
	type key location
	return remember(s, key{scope, path}, func() (attr.Value, error) {
		client, _ := s.client(ctx, scope)
		return client.Read(ctx, path)
	})
}

func (s *scan) list(ctx context.Context, scope fix.Vault, folder string) (map[string][]string, error) {
	type key location
	return remember(s, key{scope, folder}, func() (map[string][]string, error) {
		client, _ := s.client(ctx, scope)
		keys, err := client.List(ctx, folder)
		folded := make(map[string][]string, len(keys))
		for _, key := range keys {
			folded[strings.ToLower(key)] = append(folded[strings.ToLower(key)], key)
		}
		return folded, err
	})
}
