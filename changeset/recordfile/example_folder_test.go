package recordfile_test

import (
	"fmt"
	"log"
	"os"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile"
)

func ExampleReadFile() {
	desired, err := recordfile.ReadFile("testdata/zones/example.com.yaml", recordfile.Origin("example.com"))
	if err != nil {
		log.Panic(err) // each error has its file and line
	}
	fmt.Println(*desired[0].Name, desired[0].Type)
	// Output: www.example.com. A
}

func ExampleReadDir() {
	zones := []changeset.Zone{ // from live.ListZones
		{Name: "example.com", ID: "Z1"},
		{Name: "example.com", ID: "Z2", Private: true},
	}
	folder, err := recordfile.ReadDir("testdata/zones")
	if err != nil {
		log.Panic(err)
	}
	for _, entry := range folder.Match(zones) {
		file, err := entry.Load()
		if err != nil {
			fmt.Fprintln(os.Stderr, err) // the file is invalid, or has no zone of its own
			continue
		}
		fmt.Println(entry.Zone.ID, *file.Sets[0].Name)
	}
	// Output:
	// Z1 www.example.com.
	// Z2 db.example.com.
}
