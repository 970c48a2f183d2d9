package adopt

import (
	"fmt"
	"strings"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
)

// The data source of access points gives only their IDs.
func TestObjectsOfAShortlistAreToldApartByImportingThem(t *testing.T) {
	adopt := func(creates, objects int, unreadable string) (adopted, plans int) {
		s := &script{t: t, others: map[string]fields{}}
		var ids []string
		for i := range objects {
			id, path := fmt.Sprint("ap-", i), fmt.Sprint("/", i)
			if ids = append(ids, `"`+id+`"`); id != unreadable {
				s.others[id] = fields{"path": path}
			}
			if i < creates {
				s.resources = append(s.resources, scripted{
					address: fmt.Sprint("aws_efs_access_point.p", i), id: id,
					values: fields{"file_system_id": "fs-1", "path": path},
				})
			}
		}
		s.read = func(string, attr.Value) (string, string) { return `{"ids": [` + strings.Join(ids, ",") + `]}`, "" }
		got := verdicts(s.findings(configOf(s.resources), detect.Options{}))
		for _, r := range s.resources {
			if got[r.address] == "import "+r.id {
				adopted++
			} else if got[r.address] != "warning" {
				t.Errorf("%s: got %q, want its own object or a warning", r.address, got[r.address])
			}
		}
		return adopted, s.plans
	}
	few, fewPlans := adopt(2, 3, "")
	many, manyPlans := adopt(40, 60, "")
	if few != 2 || many != 40 || manyPlans != fewPlans {
		t.Errorf("adopted %d of 2 with %d plans, and %d of 40 with %d", few, fewPlans, many, manyPlans)
	}
	if adopted, _ := adopt(1, 3, "ap-2"); adopted != 0 {
		t.Error("an object was chosen although another one could not be read")
	}
	if adopted, _ := adopt(1, maxShortlistPlans+1, ""); adopted != 0 {
		t.Error("an object was chosen although another one was not read")
	}
}

// The apply would create an empty database or file system.
func TestDataThatALookUpCannotIdentifyIsAnErrorAfterALostState(t *testing.T) {
	for name, tt := range map[string]struct {
		resource       scripted
		found, refusal string
	}{
		"a database that has grown": {
			found: `{"instance_identifiers": ["terraform-1", "terraform-2"]}`,
			resource: scripted{
				address: "aws_db_instance.it", id: "terraform-1", computed: []string{"identifier", "identifier_prefix"},
				values: fields{"db_name": "shop", "allocated_storage": 20}, live: fields{"allocated_storage": 40},
			},
		},
		"a file system that lacks a new tag": {
			refusal:  "no matching EFS File System found",
			resource: scripted{address: "aws_efs_file_system.it", values: fields{"tags": fields{"New": "tag"}}},
		},
	} {
		s := &script{t: t, others: map[string]fields{"terraform-2": {"db_name": "other"}}, resources: []scripted{
			{address: "aws_iam_role.lost", id: "lost", values: fields{"name": "lost"}}, tt.resource,
		}}
		s.read = func(string, attr.Value) (string, string) { return tt.found, tt.refusal }
		if got := verdicts(s.findings(configOf(s.resources), detect.Options{})); got[tt.resource.address] != "error" {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
