package changeset_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/normalize"
)

func record(name string, t types.RRType, values ...string) types.ResourceRecordSet {
	set := types.ResourceRecordSet{Name: &name, Type: t, TTL: new(int64(300))}
	for _, v := range values {
		set.ResourceRecords = append(set.ResourceRecords, types.ResourceRecord{Value: &v})
	}
	return set
}

var example = changeset.Zone{Name: "example.com"}

func ExampleDiff() {
	current := []types.ResourceRecordSet{record("www.example.com.", "A", "192.0.2.1")}
	desired := []types.ResourceRecordSet{record("WWW.example.com", "CNAME", "host.example.net")}
	plan, err := changeset.Diff(changeset.Zone{Name: "example.com"}, current, desired)
	if err != nil {
		log.Fatal(err)
	}
	for _, batch := range plan.Batches() { // Send each with ChangeResourceRecordSets.
		for _, change := range batch.Changes {
			fmt.Println(change.Action, *change.ResourceRecordSet.Name, change.ResourceRecordSet.Type)
		}
	}
	// Output:
	// DELETE www.example.com. A
	// CREATE www.example.com. CNAME
}

func ExampleProblems() {
	_, err := changeset.Diff(example, nil, []types.ResourceRecordSet{
		record("example.com", "CNAME", "host.example.net"),
		record("www.example.com", "A", ""),
	})
	problems, _ := errors.AsType[changeset.Problems](err)
	for _, p := range problems {
		fmt.Println(p.Index, p.Key, p.Rule)
	}
	// Output:
	// 0 example.com. CNAME cname-apex
	// 1 www.example.com. A value-empty
}

func ExampleAllow() {
	current := []types.ResourceRecordSet{record("www.example.com.", "A", "192.0.2.1")}
	_, err := changeset.Diff(example, current, nil)
	fmt.Println(err)
	plan, _ := changeset.Diff(example, current, nil, changeset.Allow(changeset.EmptyDesired))
	fmt.Println(plan.Steps()[0].Reason)
	// Output:
	// desired is empty, so the plan would delete every managed record set [safe-empty-desired]
	// removed
}

func ExampleOwn() {
	mine := []types.ResourceRecordSet{record("mine.example.com.", "A", "192.0.2.1")}
	current := []types.ResourceRecordSet{mine[0], record("theirs.example.com.", "A", "192.0.2.2")}
	plan, _ := changeset.Diff(example, current, nil, changeset.Own(normalize.Keys(mine)...))
	fmt.Print(plan)
	// Output:
	// Zone example.com. (public)
	//
	// Taken away: 1 A
	// - mine.example.com. A  TTL 300: 192.0.2.1
	//
	// 0 to create, 0 to update, 1 to delete, in 1 batch.
	// 1 value removed.
	// Resolvers may keep old answers for up to 300 seconds (5 minutes), the TTL of mine.example.com. A.
}

func ExampleIgnore() {
	current := []types.ResourceRecordSet{record("_3f2a.example.com.", "CNAME", "_9c1b.acm-validations.aws.")}
	plan, _ := changeset.Diff(example, current, nil, changeset.Ignore("_*", "CNAME"))
	fmt.Print(plan)
	// Output:
	// Zone example.com. (public)
	//
	// No changes.
}

func ExampleManage() {
	current := []types.ResourceRecordSet{record("example.com.", "MX", "10 mail.example.net."), record("old.example.com.", "A", "192.0.2.1")}
	desired := []types.ResourceRecordSet{record("new.example.com", "A", "192.0.2.1")}
	plan, _ := changeset.Diff(example, current, desired, changeset.Manage(func(k normalize.Key) bool { return k.Type == "A" }))
	for _, step := range plan.Steps() {
		fmt.Println(step.Reason, step.Key)
	}
	// Output:
	// added new.example.com. A
	// removed old.example.com. A
}

func ExampleNoRemovals() {
	current := []types.ResourceRecordSet{record("old.example.com.", "A", "192.0.2.1")}
	plan, _ := changeset.Diff(example, current, nil, changeset.NoRemovals())
	fmt.Print(plan)
	// Output:
	// Zone example.com. (public)
	//
	// No changes.
}

func ExampleDefaultTTL() {
	www := record("www.example.com", "A", "192.0.2.1")
	www.TTL = nil
	plan, _ := changeset.Diff(example, nil, []types.ResourceRecordSet{www}, changeset.DefaultTTL(60), changeset.Comment("release 7"))
	batch := plan.Batches()[0]
	fmt.Println(*batch.Comment, *batch.Changes[0].ResourceRecordSet.TTL)
	// Output: release 7 60
}

func ExampleLimit() {
	desired := []types.ResourceRecordSet{
		record("a.example.com", "CNAME", "z.example.com"),
		record("z.example.com", "A", "192.0.2.1"),
	}
	plan, _ := changeset.Diff(example, nil, desired, changeset.Limit(changeset.Limits{Elements: 1}))
	for _, step := range plan.Steps() {
		fmt.Println(step.Batch, step.Key)
	}
	// Output:
	// 0 z.example.com. A
	// 1 a.example.com. CNAME
}

func ExamplePlan_Inverse() {
	current := []types.ResourceRecordSet{record("www.example.com.", "A", "192.0.2.1")}
	desired := []types.ResourceRecordSet{record("www.example.com.", "A", "192.0.2.2")}
	plan, _ := changeset.Diff(example, current, desired, changeset.PreferUpsert())
	undo, _ := plan.Inverse()
	fmt.Print(undo)
	// Output:
	// Zone example.com. (public)
	//
	// Updates: 1 A
	// ~ www.example.com. A  - 192.0.2.2; + 192.0.2.1  (unconditional UPSERT)
	//
	// 0 to create, 1 to update, 0 to delete, in 1 batch.
	// 1 value removed.
	// Resolvers may keep old answers for up to 300 seconds (5 minutes), the TTL of www.example.com. A.
}

func ExamplePlan_MarshalJSON() {
	plan, _ := changeset.Diff(example, nil, []types.ResourceRecordSet{record("www.example.com", "TXT", "hello")})
	saved, _ := json.Marshal(plan)

	var loaded changeset.Plan // in another job
	if err := json.Unmarshal(saved, &loaded); err != nil {
		log.Fatal(err)
	}
	fmt.Println(*loaded.Batches()[0].Changes[0].ResourceRecordSet.ResourceRecords[0].Value)
	// Output: "hello"
}

func ExampleNewPreview() {
	current := []types.ResourceRecordSet{record("www.example.com.", "A", "192.0.2.1")}
	drafts := []changeset.Draft{{Set: record("www.example.com", "A"), UnknownValues: 1}}
	preview, _ := changeset.NewPreview(changeset.DraftZone{Zone: example}, current, drafts)
	fmt.Print(preview)

	// The instance has started, and has its old address again.
	plan, _ := preview.Resolve(example, current, []types.ResourceRecordSet{record("www.example.com", "A", "192.0.2.1")})
	fmt.Print(plan)
	// Output:
	// www.example.com. A: may change (unknown: values)
	// Zone example.com. (public)
	//
	// No changes.
}

func ExamplePatch() {
	weighted, simple := record("www.example.com.", "A", "192.0.2.1"), record("WWW.example.com", "A", "192.0.2.2")
	weighted.SetIdentifier, weighted.Weight = new("blue"), new(int64(1))

	// Route 53 would reject these in this order.
	plan, err := changeset.Patch(changeset.Zone{Name: "example.com"}, []types.ResourceRecordSet{weighted}, []types.Change{
		{Action: types.ChangeActionUpsert, ResourceRecordSet: &simple},
		{Action: types.ChangeActionDelete, ResourceRecordSet: &weighted},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, change := range plan.Batches()[0].Changes {
		fmt.Println(change.Action, *change.ResourceRecordSet.Name)
	}
	// Output:
	// DELETE www.example.com.
	// UPSERT www.example.com.
}

func ExampleOnly() {
	current := []types.ResourceRecordSet{record("old.team.example.com.", "A", "192.0.2.1"), record("www.example.com.", "A", "192.0.2.2")}
	desired := []types.ResourceRecordSet{record("new.team.example.com.", "A", "192.0.2.1")}
	plan, _ := changeset.Diff(changeset.Zone{Name: "example.com"}, current, desired, changeset.Only("*.team"))
	for _, step := range plan.Steps() {
		fmt.Println(step.Reason, step.Key)
	}
	// Output:
	// added new.team.example.com. A
	// removed old.team.example.com. A
}

func ExampleKeepOtherTools() {
	current := []types.ResourceRecordSet{record("_1f.example.com.", "CNAME", "_2e.acm-validations.aws."), record("old.example.com.", "A", "192.0.2.1")}
	desired := []types.ResourceRecordSet{record("www.example.com.", "A", "192.0.2.1")}
	plan, _ := changeset.Diff(example, current, desired, changeset.KeepOtherTools())
	for _, step := range plan.Steps() {
		fmt.Println(step.Reason, step.Key)
	}
	// Output:
	// removed old.example.com. A
	// added www.example.com. A
}

func ExampleFilter() {
	passes, _ := changeset.Filter(example, changeset.Ignore("_*"))
	for _, key := range normalize.Keys([]types.ResourceRecordSet{record("_dmarc.example.com", "TXT"), record("www.example.com", "A")}) {
		fmt.Println(key, passes(key))
	}
	// Output:
	// _dmarc.example.com. TXT false
	// www.example.com. A true
}

func ExampleAudit() {
	findings, _ := changeset.Audit(changeset.Zone{Name: "example.com"}, []types.ResourceRecordSet{
		record("mail.example.com.", "NS", "ns.example.net."), record("key._domainkey.mail.example.com.", "TXT", `"v=DKIM1"`),
	})
	fmt.Println(findings)
	// Output:
	// key._domainkey.mail.example.com. TXT: the delegation mail.example.com. hides this record set, so it never resolves; put it in the delegated zone [answer-hidden]
}

func ExamplePlan_Check() {
	zone, old := changeset.Zone{Name: "example.com"}, record("www.example.com.", "A", "192.0.2.1")
	desired := []types.ResourceRecordSet{record("www.example.com.", "A", "192.0.2.2")}
	plan, _ := changeset.Diff(zone, []types.ResourceRecordSet{old}, desired)

	fmt.Println(plan.Check(zone, []types.ResourceRecordSet{old}))
	fmt.Println(plan.Check(zone, desired))
	fmt.Println(plan.Check(zone, nil))
	// Output:
	// [false] <nil>
	// [true] <nil>
	// [false] www.example.com. A: the plan expects [TTL 300: 192.0.2.1], but the zone has no such record set [delete-exact]
}

func ExamplePlan_Render() {
	plan, _ := changeset.Diff(example, nil, []types.ResourceRecordSet{record("www.example.com", "CNAME", "gone.example.com")})
	fmt.Print(plan.Render(changeset.PlainText, func(p *changeset.Problem) string { return "see the runbook for " + string(p.Rule) }))
	// Output:
	// Zone example.com. (public)
	//
	// Additions: 1 CNAME
	// + www.example.com. CNAME  TTL 300: gone.example.com
	//
	// Warning: see the runbook for answer-no-host
	//
	// 1 to create, 0 to update, 0 to delete, in 1 batch.
}
