package tfstate

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"tfrepair/internal/terraform/addrs"
)

// Digest identifies the object's content without revealing it. A refresh that only turns a null into an empty
// value does not change the digest.
func (o *Object) Digest() string {
	return digest(fmt.Appendf(nil, "%t %s", o.Tainted, o.Attributes().Canonical()))
}

// EntryDigest identifies everything that the state stores for an instance and its deposed objects. Unlike
// Object.Digest, it distinguishes null from empty, and covers the identity, the dependencies and the provider. It
// is "" if the state lacks the instance.
func (s *State) EntryDigest(addr addrs.Address) string {
	var parts []string
	for _, o := range s.Instance(addr) {
		parts = append(parts, fmt.Sprintf("%q %t %s %s %q %q", o.Deposed, o.Tainted, o.Attributes().Reveal(),
			o.Identity().Reveal(), slices.Sorted(slices.Values(o.Dependencies)), o.StoredProvider))
	}
	if len(parts) == 0 {
		return ""
	}
	return digest(fmt.Append(nil, slices.Sorted(slices.Values(parts))))
}

// ContentDigest identifies the lineage, the objects, their providers and the outputs. A write that a second write has
// reversed does not change it. So it leaves out the serial, and the dependencies, which a move clears.
func (s *State) ContentDigest() string {
	entries := map[string]string{}
	for _, o := range s.Objects {
		entries[o.Address.String()+" "+o.Deposed] = o.Digest() + o.StoredProvider
	}
	return digest(fmt.Append(nil, s.Lineage, entries, s.OutputDigests()))
}

// Version identifies the state's content: two pulls with no write between them
// have the same version, and a hand edit that keeps the serial changes it.
func (s *State) Version() string {
	if len(s.Objects) == 0 {
		// Some backends generate a new lineage at each read of an empty state.
		return "empty"
	}
	hash := sha256.New()
	fmt.Fprintln(hash, s.Lineage, s.Serial)
	for _, object := range s.Objects {
		fmt.Fprintln(hash, object.Address, object.Deposed, object.Digest())
	}
	return hex.EncodeToString(hash.Sum(nil))
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
