# Programs that are not ours, with which tests read what we write. The product depends on none of them.
name: meshlens-judges
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - debugpy==1.8.23
      - gmsh==4.15.2
      - lib3mf==2.5.0
      - meshio==5.3.5
      - numpy==2.4.6
      - pymeshlab==2025.7.post1
      - rtree==1.4.1
      - scipy==1.17.1
      - trimesh==5.2.6
