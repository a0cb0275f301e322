package web_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAnUploadAsksWithButtonsAndSendsTheSameFilesAgain(t *testing.T) {
	n := openNotebook(t)
	b := n.Browser(t)
	file := filepath.Join(t.TempDir(), "taken.txt")
	check(t, os.WriteFile(file, []byte("Second version"), 0o600))
	b.Go("/notes/all")

	b.Upload(".upload input", file)
	b.WaitText("#sheet", "Replace would remove")
	b.WaitCount("#sheet [data-existing=add]", 0)
	b.Shots("upload-question")
	b.ClickText("#sheet button", "Cancel")
	b.WaitTrue(`!document.querySelector(".upload[data-settled]")`)
	lacks(t, b.Text("#main"), "Second version")

	b.Upload(".upload input", file)
	b.WaitTrue(`document.getElementById("sheet").open`)
	b.ClickText("#sheet button", "Replace")
	b.WaitText("#sheet [data-list=removed]", "old.txt")
	b.WaitText("#notes", "Second version")
	untouched(b)
}
