package vault

import (
	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/service/vaultapi"
)

// declaredElsewhere returns, as evidence, the reasons to think that another root
// of the repository created a mount. That root's state would not show it, because
// a failed apply leaves no entry there either.
func (s *scan) declaredElsewhere(m vaultapi.Mount) []string {
	neighbours, err := s.Neighbours()
	if err != nil {
		return []string{"the other roots of this repository may declare the mount, " +
			"and could not be read: " + err.Error()}
	}
	type key struct{}
	declarers := detect.Memo(s.Pass, key{}, func() detect.Owners[mountKey] {
		declarers := detect.Owners[mountKey]{}
		for _, neighbour := range neighbours.Roots {
			// Another environment of this directory always declares the same mounts.
			if neighbours.Repository == "" || neighbour.Dir == s.Dir {
				continue
			}
			for _, addr := range neighbour.Declared(isMount) {
				k := kinds[addr.Type]
				at := mountKey{table: k.table, path: k.declaredPath(neighbour.Configured(addr).Settings)}
				declarers.Add(detect.Owner{Root: neighbour.Name, Address: addr}, at)
			}
		}
		return declarers
	})
	return detect.Listed(declarers[mountKey{table: m.Table, path: m.Path}], func(declarer detect.Owner) string {
		return "the same path is declared by " + declarer.String()
	})
}

// declaredPath returns the path that a block's settings give, with the provider's
// default, or "" if it is not known.
func (k kind) declaredPath(settings attr.Value) string {
	switch path := settings.Get(k.pathArgument()); {
	case !path.IsEmpty():
		return vaultapi.CleanPath(path.Text())
	case len(k.types) > 0:
		return k.types[0]
	}
	return settings.Get("type").Text()
}
