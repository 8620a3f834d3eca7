# Needs only Python 3.10 or later and make. uv and every package go into this folder.
PYTHON ?= python3
DATA ?= ../shared/data
UV := .tools/bin/uv
# The plain install has an environment of its own, so the demo does not wait for TensorFlow.
PLAIN := UV_PROJECT_ENVIRONMENT=.venv-plain $(UV) run --locked --no-dev
FULL := $(UV) run --locked --extra all --python '>=3.11'
PEER := .venv-mediapipe/bin/python
STARTERS := $(foreach name,asl arsl,$(name) $(name)-mobilenetv3 $(name)-efficientnet)

.PHONY: demo test lint wheel speed accuracy peer kiosk-speed training-speed locks $(STARTERS)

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
	$(PLAIN) python benchmarks/accuracy.py $(DATA) --conditions
	$(FULL) python benchmarks/spelling.py $(DATA)/asl-unseen.zip
	$(FULL) python benchmarks/adapting.py $(DATA)

peer: $(PEER)
	$(FULL) python benchmarks/peer.py $(DATA)/asl-train.zip $(DATA)/asl-unseen.zip --peer-python $(PEER)
	$(FULL) python benchmarks/peer.py $(DATA)/arasl2018.zip $(DATA)/arsl-unseen.zip --peer-python $(PEER)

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

# The starter bundles. An alphabet's EfficientNet teaches its other two, and confirms for its default.
MATERIAL := build/material
TRAIN := $(FULL) edge-sign train --backgrounds $(MATERIAL)/rooms --credits recipes/credits.md
OTHER_HANDS := --hands $(DATA)/digits.zip --hands $(DATA)/nsl-voc.zip
HELD_OUT := --validate-on henhun --validate-on sana
ASL := $(MATERIAL)/asl-train $(MATERIAL)/asl-borrowed $(HELD_OUT) --non-signs $(MATERIAL)/non-signs
ASL_STUDENT := $(ASL) $(OTHER_HANDS) --hands $(DATA)/arasl2018.zip --teacher asl-efficientnet
ARSL := $(DATA)/arasl2018.zip --per-class 300 $(OTHER_HANDS) --hands $(DATA)/asl-train.zip
ARSL_STUDENT := $(ARSL) --teacher arsl-efficientnet
EFFICIENTNET := --backbone efficientnet-lite0-hand
MOBILENET := --backbone mobilenetv3-small

$(MATERIAL): | $(UV)
	$(FULL) python recipes/material.py $(DATA) $@

build/asl-efficientnet: | $(MATERIAL)
	$(TRAIN) $(ASL) $(EFFICIENTNET) --steps 4000 --out $@

build/asl: | asl-efficientnet
	$(TRAIN) $(ASL_STUDENT) --confirm --steps 35000 --out $@

build/asl-mobilenetv3: | asl-efficientnet
	$(TRAIN) $(ASL_STUDENT) $(MOBILENET) --steps 5000 --out $@

build/arsl-efficientnet: | build/asl-efficientnet
	$(TRAIN) $(ARSL) $(EFFICIENTNET) --start build/asl-efficientnet --steps 1500 --out $@

build/arsl: | build/asl arsl-efficientnet
	$(TRAIN) $(ARSL_STUDENT) --confirm --start build/asl --steps 18000 --out $@

build/arsl-mobilenetv3: | build/asl-mobilenetv3 arsl-efficientnet
	$(TRAIN) $(ARSL_STUDENT) $(MOBILENET) --start build/asl-mobilenetv3 --steps 1500 --out $@

data_asl := $(MATERIAL)/asl-train
data_arsl := $(DATA)/arasl2018.zip
alphabet = $(firstword $(subst -, ,$@))
formats = $(if $(findstring -,$@),--format tflite --precision int8,--format tflite --format onnx)

$(STARTERS): %: build/%
	$(FULL) edge-sign convert $< --data $(data_$(alphabet)) --out build/converted/$@ $(formats)
	$(FULL) python benchmarks/accuracy.py $(DATA) --only $(alphabet) --model build/converted/$@ --card
	$(FULL) python recipes/starter.py build/converted/$@
	rm -rf build/converted/$@
