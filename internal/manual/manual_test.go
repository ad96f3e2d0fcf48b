package manual

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var repository = os.DirFS("../..")

func read(t *testing.T, name string) string {
	data, err := fs.ReadFile(repository, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func pages(t *testing.T) []string {
	docs, err := fs.Glob(repository, "docs/*.md")
	if err != nil || len(docs) == 0 {
		t.Fatal("no pages:", err)
	}
	return append(docs, "README.md", "CONTRIBUTING.md", "CHANGELOG.md")
}

// withoutLayout returns the lines of a text that are not blank, with single spaces.
func withoutLayout(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			b.WriteString("\n" + strings.Join(words, " "))
		}
	}
	return b.String() + "\n"
}

func sources(t *testing.T) string {
	var all strings.Builder
	err := fs.WalkDir(repository, ".", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && path.Ext(name) == ".go" {
			all.WriteString(withoutLayout(read(t, name)))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all.String()
}

var fencedBlock = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")

// A block of Go must be consecutive lines of a Go file. A block marked as text must be
// consecutive lines of an Example's output.
func TestCodeIsCompiled(t *testing.T) {
	code, checked := sources(t), 0
	for _, page := range pages(t) {
		for _, block := range fencedBlock.FindAllStringSubmatch(read(t, page), -1) {
			language, want := block[1], block[2]
			if language == "text" && page == "README.md" {
				want = "// " + strings.ReplaceAll(strings.TrimSpace(want), "\n", "\n// ")
			} else if language != "go" {
				continue
			}
			checked++
			if !strings.Contains(code, withoutLayout(want)) {
				t.Errorf("%s has a block that is in no Go file:\n%s", page, block[2])
			}
		}
	}
	if checked == 0 {
		t.Error("no code was found in the manual")
	}
}

var (
	link        = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

func anchors(page string) (names []string) {
	for _, h := range heading.FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-"))
	}
	return names
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		for _, l := range link.FindAllStringSubmatch(fencedBlock.ReplaceAllString(read(t, page), ""), -1) {
			target, anchor := path.Join(path.Dir(page), l[1]), l[2]
			if l[1] == "" {
				target = page
			}
			_, err := fs.Stat(repository, target)
			if err != nil || anchor != "" && !slices.Contains(anchors(read(t, target)), anchor) {
				t.Errorf("%s has a link to %s#%s, which does not exist", page, target, anchor)
			}
		}
	}
}
