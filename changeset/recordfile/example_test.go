package recordfile_test

import (
	"errors"
	"fmt"
	"strings"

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
