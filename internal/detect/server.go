package detect

import "iter"

// ServerEvidence says how strongly a server is shown to be the server that a state was created on.
// On the wrong server every object looks deleted, so a delete is proved only if this evidence is
// strong enough. The levels go from the weakest to the strongest.
type ServerEvidence uint8

const (
	// ServerContradicted means that objects of the state are missing from the server.
	ServerContradicted ServerEvidence = iota
	// ServerUnproven means that the state has nothing that could identify the server.
	ServerUnproven
	// ServerMatchedByName means that objects were found by name. Another server may have the same names.
	ServerMatchedByName
	// ServerIdentified means that the server has an ID from the state that no other server can have.
	ServerIdentified
)

// An Observation is the result of looking on a server for one object of a state. A failed read
// must not be reported as an Observation.
type Observation struct {
	Found bool
	// Unique is set if the object was looked up by an ID that the server generated and that no
	// other server has, such as a Vault accessor.
	Unique bool
}

// JudgeServer combines the observations. It stops at the first unique ID that is found, which
// proves the server. Otherwise, one missing unique ID outweighs any number of matching names,
// because servers that are set up in the same way have the same names.
func JudgeServer(observations iter.Seq[Observation]) ServerEvidence {
	var idMissing, nameFound, nameMissing bool
	for o := range observations {
		switch {
		case o.Unique && o.Found:
			return ServerIdentified
		case o.Unique:
			idMissing = true
		case o.Found:
			nameFound = true
		default:
			nameMissing = true
		}
	}
	switch {
	case idMissing, nameMissing && !nameFound:
		return ServerContradicted
	case nameFound:
		return ServerMatchedByName
	}
	return ServerUnproven
}
