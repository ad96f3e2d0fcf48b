package zonetest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A Case is a file of changeset/testdata/cases.
type Case struct {
	File                    string `json:"-"`
	About, Expect           string
	Zone                    struct{ Name, ID string }
	Current, Desired, After []Set
	Mentions                []string
}

// Cases reads the cases in dir. Each file's text goes through rewrite first.
func Cases(dir string, rewrite *strings.Replacer) ([]Case, error) {
	files, _ := filepath.Glob(filepath.Join(dir, "*.json")) // no files is reported below
	if len(files) == 0 {
		return nil, fmt.Errorf("no cases in %s", dir)
	}
	cases := make([]Case, len(files))
	for i, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		cases[i].File = strings.TrimSuffix(filepath.Base(file), ".json")
		if err := json.Unmarshal([]byte(rewrite.Replace(string(data))), &cases[i]); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	return cases, nil
}
