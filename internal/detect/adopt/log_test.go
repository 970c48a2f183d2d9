package adopt

import (
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runlog"
)

func logOf(t *testing.T, text string) *runlog.Log {
	t.Helper()
	log, err := runlog.Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return log
}

func TestWhatAnErrorTells(t *testing.T) {
	addr := addrs.Address{Type: "a_b", Name: "c"}
	for _, tt := range []struct {
		message, id string
		clash       bool
	}{
		{
			`A resource with the ID "/subscriptions/s/resourceGroups/g" already exists - to be managed via Terraform`,
			"/subscriptions/s/resourceGroups/g", true,
		},
		{`a resource with the ID ""/subscriptions/s"" already exists`, "/subscriptions/s", true},
		{`A resource with the ID "/subscriptions/***/resourceGroups/g" already exists`, "", true},
		{
			`googleapi: Error 409: The resource 'projects/p/global/networks/n' already exists, alreadyExists`,
			"projects/p/global/networks/n", true,
		},
		{
			`Service account ci already exists within project projects/p. ` +
				`"resourceName": "projects/p/serviceAccounts/e"`,
			"projects/p/serviceAccounts/e", true,
		},
		{`group already exists with path="/identity/group/name/ops", id="0f1e"`, "0f1e", true},
		{`BucketAlreadyOwnedByYou: Your previous request to create the named bucket succeeded`, "", true},
		{`cannot re-use a name that is still in use`, "", true},
		{`name already e***ists on this account`, "", true},
		{`local_secret_ids can only be modified during role creation`, "", false},
	} {
		const source = "\n\n  with a_b.c,\n  on main.tf line 1, in resource \"a_b\" \"c\":\n"
		h := readLog(logOf(t, "Error: "+tt.message+source)).of(addr)
		if _, clash := h.clash(); !h.hintsAtObject() || clash != tt.clash || strings.Join(h.ids(), " ") != tt.id {
			t.Errorf("%s: got suspicious %t, clash %t, IDs %q", tt.message, h.hintsAtObject(), clash, h.ids())
		}
	}
}

func TestAnErrorWithoutAnInstanceMakesSuspectsButGivesNoID(t *testing.T) {
	const text = "Error: The resource 'n' already exists\n\n  on main.tf line 1, in resource \"a_b\" \"c\":\n"
	log := readLog(logOf(t, text))
	h := log.of(addrs.Address{Module: "module.m", Type: "a_b", Name: "c", Key: "[1]"})
	if !h.hintsAtObject() || len(h.ids()) > 0 {
		t.Errorf("got %v", h)
	}
	if log.of(addrs.Address{Type: "a_b", Name: "d"}).hintsAtObject() {
		t.Error("another block has a hint")
	}
}

func TestACreateThatWasRefusedForItsLoginMadeNothing(t *testing.T) {
	for message, want := range map[string]bool{
		`failed to create folder: [POST /folders][401] createFolderUnauthorized {"message":"Expired API key"}`: false,
		"creating a queue: StatusCode: 403, api error ExpiredToken":                                            false,
		"waiting for the creation of a cluster: StatusCode=401":                                                true,
		"token expired-token already exists":                                                                   true,
	} {
		text := "a_b.c: Creating...\n\nError: " + message + "\n\n  with a_b.c,\n"
		if got := readLog(logOf(t, text)).of(addrs.Address{Type: "a_b", Name: "c"}).hintsAtObject(); got != want {
			t.Errorf("%s: the hint is %t", message, got)
		}
	}
}

func TestAKilledRunLeavesSuspects(t *testing.T) {
	const text = "a_b.done: Creating...\na_b.cut: Creating...\na_b.done: Creation complete after 1s [id=x-1]\n"
	log := readLog(logOf(t, text))
	done, cut := log.of(addrs.Address{Type: "a_b", Name: "done"}), log.of(addrs.Address{Type: "a_b", Name: "cut"})
	if !done.hintsAtObject() || !slices.Equal(done.ids(), []string{"x-1"}) || !cut.hintsAtObject() {
		t.Errorf("got %v and %v", done, cut)
	}
}
