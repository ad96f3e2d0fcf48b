package recordfile_test

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile"
)

func ExampleRead() {
	const file = `
- Name: shop.example.com
  Type: A
  SetIdentifier: 1.10
  GeoLocation: {CountryCode: NO}
  TTL: 300
  ResourceRecords: [192.0.2.1]
`
	sets, err := recordfile.Read(strings.NewReader(file), "zone.yaml")
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, s := range sets {
		fmt.Println(*s.Name, s.Type, *s.SetIdentifier, *s.GeoLocation.CountryCode)
	}
	// Output: shop.example.com A 1.10 NO
}

func ExampleOrigin() {
	const file = `
$TTL 1h
@    MX   10 mail
     MX   20 backup.example.net.
menu TXT  ( "caf\195\169"
            "open daily" )
`
	sets, err := recordfile.Read(strings.NewReader(file), "db.example", recordfile.Origin("example.com"))
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, s := range sets {
		fmt.Println(*s.Name, s.Type, *s.TTL)
		for _, r := range s.ResourceRecords {
			fmt.Println(" ", *r.Value)
		}
	}
	// Output:
	// example.com. MX 3600
	//   10 mail.example.com.
	//   20 backup.example.net.
	// menu.example.com. TXT 3600
	//   "caf\303\251" "open daily"
}

func ExampleError() {
	const file = `{"ResourceRecordSets": [
  {"Name": "www.example.com.", "Type": "A", "Wieght": 10}
]}`
	_, err := recordfile.Read(strings.NewReader(file), "zone.json")
	if e, ok := errors.AsType[*recordfile.Error](err); ok {
		fmt.Println(e.File, e.Line)
		fmt.Println(e.Err)
	}
	// Output:
	// zone.json 2
	// ResourceRecordSets[0]: unknown field "Wieght"; did you mean "Weight"?
}

func ExampleLoad() {
	const file = `$ORIGIN example.com.
www 600 A 192.0.2.1
    60  A 192.0.2.2
ftp 600 CNAME www
`
	f, err := recordfile.Load(strings.NewReader(file), "db.example")
	if err != nil {
		fmt.Println(err)
		return
	}
	for i, s := range f.Sets {
		fmt.Println(f.Positions[i], *s.Name, *s.TTL)
	}
	fmt.Println(f.Warnings[0])
	// Output:
	// db.example:2 www.example.com. 60
	// db.example:4 ftp.example.com. 600
	// db.example:2: www.example.com. A has TTLs from 60 to 600; a record set has one, and takes the lowest
}

func ExampleUndotted() {
	const file = "@ 300 MX 10 mx.example.net\n"
	zone := recordfile.Origin("example.com")

	_, err := recordfile.Read(strings.NewReader(file), "export.txt", zone)
	fmt.Println(errors.Is(err, recordfile.ErrAmbiguousName), err)

	sets, err := recordfile.Read(strings.NewReader(file), "export.txt", zone, recordfile.Undotted(recordfile.Absolute))
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(*sets[0].ResourceRecords[0].Value)
	// Output:
	// true export.txt:1: mx.example.net has no trailing dot, so it may mean mx.example.net. or mx.example.net.example.com.; write the one that you mean
	// 10 mx.example.net.
}

func ExampleLoadChanges() {
	const file = `Comment: retire the old shop
Changes:
- Action: DELETE
  ResourceRecordSet: {Name: shop.example.com, Type: A, TTL: 300, ResourceRecords: [192.0.2.1]}
`
	batch, err := recordfile.LoadChanges(strings.NewReader(file), "retire.yaml")
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(batch.Comment)
	for i, c := range batch.Changes {
		fmt.Println(batch.Positions[i], c.Action, *c.ResourceRecordSet.Name)
	}
	// Output:
	// retire the old shop
	// retire.yaml:3 DELETE shop.example.com
}

func ExampleWrite() {
	const listing = `[
  {"Name": "www.example.com.", "Type": "A", "AliasTarget": {"DNSName": "example.com.", "HostedZoneId": "Z123"}},
  {"Name": "example.com.", "Type": "A", "TTL": 300, "ResourceRecords": [{"Value": "192.0.2.1"}]}
]`
	sets, err := recordfile.Read(strings.NewReader(listing), "zone.json")
	if err != nil {
		fmt.Println(err)
		return
	}
	zone := changeset.Zone{Name: "example.com", ID: "Z123"}
	for _, format := range []recordfile.Format{recordfile.YAML, recordfile.ZoneFile} {
		if err := recordfile.Write(os.Stdout, format, zone, sets); err != nil {
			fmt.Println(err)
		}
	}
	// Output:
	// # r53plan export: incomplete without its "end of export" line
	// Origin: example.com.
	// ResourceRecordSets:
	// - Name: '@'
	//   Type: A
	//   TTL: 300
	//   ResourceRecords: [192.0.2.1]
	// - Name: www
	//   Type: A
	//   AliasTarget: {DNSName: example.com., EvaluateTargetHealth: false}
	// # end of export
	// www.example.com. A: a zone file cannot hold an alias; use YAML or JSON
}

func ExampleDescribe() {
	const file = `$TTL 300
www     A     192.0.2.1
www     CNAME web.example.net.
`
	f, err := recordfile.Load(strings.NewReader(file), "db.example", recordfile.Origin("example.com"))
	if err != nil {
		fmt.Println(err)
		return
	}
	_, err = changeset.Diff(changeset.Zone{Name: "example.com"}, nil, f.Sets)
	if problem, ok := errors.AsType[*changeset.Problem](err); ok {
		fmt.Printf("%.36s\n", recordfile.Describe(f.Sets, f.Positions)(problem))
	}
	// Output: db.example:3: www.example.com. CNAME
}

func ExampleLoadPlan() {
	sets, _ := recordfile.Read(strings.NewReader("www.example.com. 300 A 192.0.2.1"), "db.example")
	plan, _ := changeset.Diff(changeset.Zone{Name: "example.com"}, nil, sets)

	var file strings.Builder
	if err := recordfile.WritePlan(&file, plan); err != nil {
		fmt.Println(err)
		return
	}
	loaded, err := recordfile.LoadPlan(strings.NewReader(file.String()), "plan.json")
	fmt.Println(loaded.Steps()[0].Key, err)
	// Output: www.example.com. A <nil>
}
