.PHONY: demo install uninstall dist

# Through the environment, so that a path with spaces or quotes stays one word.
install uninstall: export INTO = $(DESTDIR)$(PREFIX)
INSTALLED = bin/tilesim bin/tilesim-slurm include/tilesim.h share/man/man1/tilesim.1 \
    share/bash-completion/completions/tilesim

demo: $(BUILD)/tilesim
	@TILESIM=$< scripts/demo.sh

$(BUILD)/tilesim.1: $(BUILD)/tilesim
	$< --man-page > $@
$(BUILD)/tilesim.bash: $(BUILD)/tilesim
	$< --bash-completion > $@

install: $(BUILD)/tilesim $(BUILD)/tilesim.1 $(BUILD)/tilesim.bash
	for file in $(INSTALLED) share/doc/tilesim/.; do \
	    (umask 022 && mkdir -p "$$INTO/$${file%/*}") || exit; done
	install -m 755 $(BUILD)/tilesim "$$INTO/bin/tilesim"
	install -m 755 scripts/slurm.sh "$$INTO/bin/tilesim-slurm"
	install -m 644 strategies/tilesim.h "$$INTO/include/tilesim.h"
	install -m 644 $(BUILD)/tilesim.1 "$$INTO/share/man/man1/tilesim.1"
	install -m 644 $(BUILD)/tilesim.bash "$$INTO/share/bash-completion/completions/tilesim"
	cp -R README.md CHANGELOG.md LICENSE CITATION.cff docs "$$INTO/share/doc/tilesim"
	chmod -R u=rwX,go=rX "$$INTO/share/doc/tilesim"

uninstall:
	for file in $(INSTALLED) $(INSTALLED_LIBRARY); do rm -f "$$INTO/$$file"; done
	rm -rf "$$INTO/share/doc/tilesim"

# Needs no git, so an unpacked tarball can make another.
dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/tilesim-$(VERSION).tar.gz --sort=name --owner=0 --group=0 --numeric-owner \
	    --mode=u=rwX,go=rX --exclude=__pycache__ --transform 's,^,tilesim-$(VERSION)/,' \
	    engine strategies sim bench scripts tests docs Makefile README.md CHANGELOG.md LICENSE \
	    CITATION.cff pyproject.toml .eslintrc.json .ci .clang-format .clang-tidy .flake8 .gitignore
