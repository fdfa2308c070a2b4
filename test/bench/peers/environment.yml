# The tools that the benchmark runs beside ours. The product depends on none of them.
name: meshlens-peers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - meshoptimizer=1.0.1
  - pip
  - pip:
      - laspy==2.7.0
      - lazrs==0.8.2
      - libigl==2.6.3
      - manifold3d==4.0.0
      - meshlib==3.1.4.297
      - open3d-cpu==0.20.0
      - pymeshfix==0.18.1
      - pymeshlab==2025.7.post1
      - vtk==9.7.3
