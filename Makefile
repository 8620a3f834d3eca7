# Needs only Python 3.10 or later and make. uv and every package go into this folder.
PYTHON ?= python3
DATA ?= ../shared/data
UV := .tools/bin/uv
# The plain install has an environment of its own, so the demo does not wait for TensorFlow.
PLAIN := UV_PROJECT_ENVIRONMENT=.venv-plain $(UV) run --locked --no-dev
FULL := $(UV) run --locked --extra all --python '>=3.11'
PEER := .venv-mediapipe/bin/python

.PHONY: demo test lint wheel speed accuracy kiosk-speed training-speed locks asl arsl

demo: $(UV)
	$(PLAIN) edge-sign demo

test: $(UV)
	$(FULL) pytest --numprocesses 2 --dist loadgroup

lint: $(UV)
	$(FULL) ruff check
	$(FULL) ruff format --check
	$(FULL) mypy
	$(FULL) lint-imports

wheel: $(UV)
	$(UV) build

speed: $(PEER)
	$(PLAIN) python benchmarks/speed.py $(DATA)/videos/HER.mp4 --peer-python $(PEER)
	$(PLAIN) python benchmarks/footprint.py $(DATA)/videos/HER.mp4

accuracy: $(UV)
	$(PLAIN) python benchmarks/accuracy.py $(DATA)
	$(FULL) python benchmarks/spelling.py $(DATA)/asl-unseen.zip
	$(FULL) python benchmarks/adapting.py $(DATA)

kiosk-speed: $(UV)
	$(FULL) python benchmarks/kiosk.py $(DATA)

training-speed: $(UV)
	$(FULL) python benchmarks/pipeline.py $(DATA)/digits.zip
	$(FULL) python benchmarks/scale.py $(DATA)/arasl2018.zip

locks: $(UV)
	$(FULL) python recipes/locks.py $(UV)

$(UV):
	$(PYTHON) -m pip install --quiet --target .tools uv==0.14.0

$(PEER): $(UV)
	$(UV) venv --clear --python 3.11 .venv-mediapipe
	$(UV) pip install --python $@ mediapipe==0.10.21

# The starter bundles.
MATERIAL := build/material
TRAIN := $(FULL) edge-sign train --backgrounds $(MATERIAL)/rooms --credits recipes/credits.md
ASL := $(MATERIAL)/asl-train --validate-on henhun --validate-on sana
OTHER_HANDS := --hands $(DATA)/digits.zip --hands $(DATA)/nsl-voc.zip
DISTIL := $(ASL) --teacher build/asl-teacher $(OTHER_HANDS) --hands $(DATA)/arasl2018.zip
ARSL := $(DATA)/arasl2018.zip $(OTHER_HANDS) --hands $(DATA)/asl-train.zip

$(MATERIAL): | $(UV)
	$(FULL) python recipes/material.py $(DATA) $@

build/asl-teacher: | $(MATERIAL)
	$(TRAIN) $(ASL) --out $@ --backbone hand-full --steps 5000

build/asl-student: | build/asl-teacher
	$(TRAIN) $(DISTIL) --out $@ --steps 27000

build/asl: | build/asl-student
	$(TRAIN) $(DISTIL) --non-signs $(MATERIAL)/non-signs --out $@ --steps 8000 --start build/asl-student --seed 3

build/arsl-student: | build/asl-student
	$(TRAIN) $(ARSL) --out $@ --steps 13000 --start build/asl-student

build/arsl: | build/arsl-student
	$(TRAIN) $(ARSL) --out $@ --steps 5000 --start build/arsl-student --seed 2

data_asl := $(MATERIAL)/asl-train
data_arsl := $(DATA)/arasl2018.zip

asl arsl: %: build/%
	$(FULL) edge-sign convert $< --data $(data_$@) --out $< --format tflite --format onnx
	$(FULL) python benchmarks/accuracy.py $(DATA) --only $@ --model $< --card
	$(FULL) python recipes/starter.py $<
	rm -rf $<
