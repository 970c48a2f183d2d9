package journal

import (
	"reflect"
	"strconv"
	"testing"
	"time"

	"tfrepair/internal/terraform/addrs"
)

// withMoves saves an entry with a number of moves, in which every slice, map and pointer is set.
func withMoves(tb testing.TB, count int) (*Journal, *Entry) {
	tb.Helper()
	j := &Journal{dir: tb.TempDir()}
	entry := j.NewEntry(time.Now())
	entry.OtherRoots = []OtherRoot{{Name: "other"}}
	for i := range count {
		addr := addrs.Address{Type: "a_x", Name: "r", Key: addrs.StringKey(strconv.Itoa(i))}
		digests := Digests{
			Objects: map[addrs.Address]string{addr: "1"}, Entries: map[addrs.Address]string{addr: "2"},
			Files: map[string]string{"main.tf": "3"},
		}
		entry.Fixes = append(entry.Fixes, &Fix{
			Finding: addr.String(), Futility: Futility{Attempts: []string{"4"}},
			Steps: []*Step{{
				Commands: []string{"terraform state mv"}, Status: Pending, Before: digests, After: digests,
				Inverse: &Inverse{Action: Move, Addresses: []addrs.Address{addr, addr}, Outputs: []string{"o"}},
			}},
		})
	}
	if err := j.Save(entry); err != nil {
		tb.Fatal(err)
	}
	return j, entry
}

// wantSeparate also fails for an empty field, so that a new field must be added to withMoves and is then checked.
func wantSeparate(t *testing.T, path string, a, b reflect.Value) {
	t.Helper()
	switch a.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		if a.UnsafePointer() == b.UnsafePointer() {
			t.Fatalf("%s is empty, or is shared between two reads", path)
		}
	default:
	}
	switch a.Kind() {
	case reflect.Pointer:
		wantSeparate(t, path, a.Elem(), b.Elem())
	case reflect.Slice:
		wantSeparate(t, path, a.Index(0), b.Index(0))
	case reflect.Struct:
		for i := range a.NumField() {
			if field := a.Type().Field(i); field.IsExported() {
				wantSeparate(t, path+"."+field.Name, a.Field(i), b.Field(i))
			}
		}
	default:
	}
}

func TestEachReadGivesASeparateEntry(t *testing.T) {
	j, _ := withMoves(t, 1)
	fresh, cached := first(j.Entries())[0], first(j.Entries())[0]
	if !reflect.DeepEqual(fresh, cached) {
		t.Errorf("the second read gives %+v, want %+v", cached, fresh)
	}
	wantSeparate(t, "Entry", reflect.ValueOf(fresh), reflect.ValueOf(cached))
}

func TestAChangeOfTheSameSizeIsRead(t *testing.T) {
	j, entry := withMoves(t, 1)
	for _, status := range []Status{Pending, Started, Pending} {
		entry.Fixes[0].Steps[0].Status = status
		must(t, j.Save(entry))
		if got := first(j.Entries())[0].Fixes[0].Steps[0].Status; got != status {
			t.Errorf("the step is %s, want %s", got, status)
		}
	}
}

func BenchmarkEntriesWith500Moves(b *testing.B) {
	j, _ := withMoves(b, 500)
	for name, prepare := range map[string]func(){"first": decoded.Clear, "again": func() {}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				prepare()
				if _, err := j.Entries(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
