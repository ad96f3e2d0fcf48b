package changeset_test

import (
	"fmt"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
)

// Mail and the web site move to a new server, and a wildcard takes over from blog.
func Example_severalBatches() {
	current := []types.ResourceRecordSet{
		record("example.com.", "MX", "10 old.example.com."),
		record("www.example.com.", "CNAME", "old.example.com."),
		record("blog.example.com.", "A", "192.0.2.9"),
		record("old.example.com.", "A", "192.0.2.1"),
	}
	desired := []types.ResourceRecordSet{
		record("example.com.", "MX", "10 new.example.com."),
		record("www.example.com.", "A", "192.0.2.2"),
		record("*.example.com.", "CNAME", "www.example.com."),
		record("new.example.com.", "A", "192.0.2.2"),
	}
	plan, err := changeset.Diff(example, current, desired, changeset.Limit(changeset.Limits{Elements: 3}))
	if err != nil {
		log.Fatal(err)
	}
	for i, batch := range plan.Batches() {
		for _, change := range batch.Changes {
			set := change.ResourceRecordSet
			fmt.Println(i+1, change.Action, *set.Name, set.Type, *set.ResourceRecords[0].Value)
		}
	}
	// Output:
	// 1 DELETE www.example.com. CNAME old.example.com.
	// 1 CREATE new.example.com. A 192.0.2.2
	// 1 CREATE www.example.com. A 192.0.2.2
	// 2 DELETE example.com. MX 10 old.example.com.
	// 2 CREATE example.com. MX 10 new.example.com.
	// 2 CREATE \052.example.com. CNAME www.example.com.
	// 3 DELETE blog.example.com. A 192.0.2.9
	// 3 DELETE old.example.com. A 192.0.2.1
}

func TestDesignShowsTheExamplesOutput(t *testing.T) {
	source, err := os.ReadFile("example_order_test.go")
	if err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile("../docs/design.md")
	if err != nil {
		t.Fatal(err)
	}
	_, output, _ := strings.Cut(string(source), "// Output:")
	output, _, _ = strings.Cut(strings.ReplaceAll(output, "\t// ", ""), "}")
	if !strings.Contains(string(page), "```"+output+"```") {
		t.Errorf("docs/design.md lacks:%s", output)
	}
}
