Kernel PCA centres the kernel matrix with $H = I - bold(1) bold(1)^top \/ n$ and takes the leading
eigenpairs $(lambda_k, u_k)$ of $H K H$. Row $i$ scores $sqrt(lambda_k) u_(k i)$ on component $k$.
The linear kernel gives ordinary PCA. The Gaussian kernel is
$k(x, x') = exp(-norm(x - x')^2 \/ 2 sigma^2)$, and the kernel for images averages it over
independent small shifts $S$ and $T$ of both images:

$ k_"image" (x, x') = EE thin k(S x, T x') = chevron.l EE thin phi(S x), EE thin phi(T x') chevron.r. $

Here $phi$ is the Gaussian's feature map, so the image kernel is an inner product, and hence
positive definite.
