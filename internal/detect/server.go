package detect

import "iter"

// ServerEvidence is how well a state shows that a server is the one that it was
// made on. On the wrong server everything looks deleted, so an object is proved
// gone only where this is strong enough. The levels are in rising order.
type ServerEvidence uint8

const (
	// ServerContradicted means that what the state says should be there is not.
	ServerContradicted ServerEvidence = iota
	// ServerUnproven means that the state has nothing to know the server by.
	ServerUnproven
	// ServerMatchedByName means that objects are there by names that another server may have too.
	ServerMatchedByName
	// ServerIdentified means that an ID is there which no other server has.
	ServerIdentified
)

// An Observation is the result of looking on a server for one object of a state.
// A read that failed is no observation.
type Observation struct {
	Found bool
	// Unique is set if the object was looked for by an ID that the server made
	// up and that no other has, such as a Vault accessor.
	Unique bool
}

// JudgeServer weighs the observations. One unique ID that is found settles the
// matter, and no more are asked for. Failing that, one that is missing outweighs
// any number of names, since servers that are set up alike have the same names.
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
