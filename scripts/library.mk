# The public C library, and the Python package over it.
.PHONY: library install-library python test-torch

# Raise it with any change to libtilesim.h that breaks a built program.
SONAME = libtilesim.so.1
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)
API_OBJECTS := $(filter $(BUILD)/obj/sim/api/%,$(OBJECTS))

library: $(BUILD)/libtilesim.a $(BUILD)/libtilesim.so

# One object with all that the API needs, in which every other name is local.
$(BUILD)/libtilesim.o: $(API_OBJECTS) $(LIBRARY)
	@$(CC) -r -nostdlib $^ -o $@.all && $(OBJCOPY) -w -G 'tilesim_*' $@.all $@ && rm $@.all

$(BUILD)/libtilesim.a: $(BUILD)/libtilesim.o
	@rm -f $@ && $(AR) qcs $@ $<

$(BUILD)/libtilesim.so: $(BUILD)/libtilesim.o
	$(LINK) -shared -Wl,-soname,$(SONAME) $< $(LDLIBS) -o $@
	@ln -sf $(@F) $(@D)/$(SONAME)

# A linker takes the shared library for -ltilesim where both are installed, so tilesim-static names
# the archive. The paths follow the file, so an installed tree can be moved.
LIBS_tilesim = -L$${libdir} -ltilesim
LIBS_tilesim-static = $${libdir}/libtilesim.a $(OPENMP) $(LDLIBS)
PC_FILES = $(BUILD)/tilesim.pc $(BUILD)/tilesim-static.pc
$(PC_FILES): $(BUILD)/%.pc: Makefile scripts/library.mk $(BUILD)/flags
	@printf '%s\n' 'prefix=$${pcfiledir}/../..' 'libdir=$${prefix}/lib' \
	    'includedir=$${prefix}/include' '' 'Name: $*' 'Version: $(VERSION)' \
	    'Description: Batches of seeded games of Lines and Klickety' 'Cflags: -I$${includedir}' \
	    'Libs: $(LIBS_$*)' 'Libs.private: $(OPENMP) $(LDLIBS)' >$@

INSTALLED_LIBRARY = include/libtilesim.h lib/libtilesim.a lib/$(SONAME) lib/libtilesim.so \
    lib/pkgconfig/tilesim.pc lib/pkgconfig/tilesim-static.pc
install-library: export INTO = $(DESTDIR)$(PREFIX)
install-library: library $(PC_FILES)
	umask 022 && mkdir -p "$$INTO/include" "$$INTO/lib/pkgconfig"
	install -m 644 sim/api/libtilesim.h "$$INTO/include/libtilesim.h"
	install -m 644 $(BUILD)/libtilesim.a "$$INTO/lib/libtilesim.a"
	install -m 755 $(BUILD)/libtilesim.so "$$INTO/lib/$(SONAME)"
	ln -sf $(SONAME) "$$INTO/lib/libtilesim.so"
	install -m 644 $(PC_FILES) "$$INTO/lib/pkgconfig"

# The package as a wheel holds it, made of links: PYTHONPATH=build/python uses it in place.
python: $(BUILD)/libtilesim.so $(BUILD)/tilesim
	@rm -rf $(BUILD)/python && mkdir -p $(BUILD)/python/tilesim/bin
	@ln -s "$$PWD"/sim/python/tilesim/*.* $(BUILD)/python/tilesim
	@ln -s ../../libtilesim.so $(BUILD)/python/tilesim
	@ln -s ../../../tilesim $(BUILD)/python/tilesim/bin

# PYTHON needs stable-baselines3 and sb3-contrib, and with them PyTorch.
test-torch: python
	@$(RUN_TESTS) $(wildcard tests/torch/test_*.py)

# The libraries are ELF. Python cannot load a sanitized one.
ifneq ($(shell uname -s),Darwin)
install: install-library
test test-slow: $(if $(findstring -fsanitize,$(CFLAGS)),,python)
endif

# scripts/setup.sh makes this environment.
ifeq ($(origin PYTHON),file)
PYTHON := $(or $(wildcard $(BUILD)/venv/bin/python),$(PYTHON))
endif
